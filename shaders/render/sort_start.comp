// Empties the queues and puts the whole list in the first, so that its length never has to reach the CPU.
#include "render/sort_queue.glsl"

void main() {
  const ivec4 no_groups = ivec4(0, 1, 1, 0);
  for (int place = 0; place <= SORT_DIGITS; ++place) queues[place] = SortQueue(no_groups, no_groups, no_groups);
  memoryBarrierBuffer();
  enqueue(0, ivec2(0, item_count[0]));
  item_count[0] = min(item_count[0], keep);
}
