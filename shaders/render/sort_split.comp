// Turns one segment's histogram into the place where each bin starts, and queues the bins for the next digit.
// Neighbouring small bins share a run, which keeps the bitonic sort's workgroups few and full.
#include "render/radix.glsl"
#include "render/sort_queue.glsl"

void main() {
  int first = segments[gl_WorkGroupID.x].x;
  uint entry = gl_WorkGroupID.x * RADIX_BINS + own_bin();
  uint before = scan_bins(histograms[entry]);
  histograms[entry] = first + before;
  if (own_bin() != 0) return;

  int from = 0;
  int to = 0;
  for (int bin = 0; bin < RADIX_BINS; ++bin) {
    int end = int(bins[bin]);
    if (end - from > SORT_RUN) {
      enqueue(digit + 1, ivec2(first + from, to - from));
      from = to;
    }
    to = end;
  }
  enqueue(digit + 1, ivec2(first + from, to - from));
}
