// Sorts one run in shared memory with a bitonic network, and puts it in its final place. Each radix pass moves
// what is unfinished to the other buffer, so the runs of an odd digit come from `spare`.

bool after(uvec2 a, uvec2 b) { return a.x > b.x || (a.x == b.x && a.y > b.y); }

void main() {
  ivec2 run = runs[gl_WorkGroupID.x];
  int lane = int(gl_LocalInvocationIndex);
  for (int at = lane; at < SORT_RUN; at += SORT_RUN / 2) {
    uvec2 item = uvec2(~0u);
    if (at < run.y) item = digit % 2 == 0 ? items[run.x + at] : spare[run.x + at];
    run_items[at] = item;
  }
  for (int size = 2; size <= SORT_RUN; size *= 2) {
    for (int reach = size / 2; reach > 0; reach /= 2) {
      barrier();
      int low = 2 * lane - (lane & reach - 1);
      uvec2 a = run_items[low];
      uvec2 b = run_items[low + reach];
      if (after(a, b) == ((low & size) == 0)) {
        run_items[low] = b;
        run_items[low + reach] = a;
      }
    }
  }
  barrier();
  for (int at = lane; at < run.y; at += SORT_RUN / 2) items[run.x + at] = run_items[at];
}
