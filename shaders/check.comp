// Turns what the other passes learnt of each frame into a bit for each Fault, in memory that the host reads without
// waiting, and clears it for the next run. A workgroup takes one frame.
//
// A frame is swamped if a few of its samples stand far above all the others, as a time stamp or a header does.
// Echoes are band-limited, so however strong one is, the samples round it leave no gap in the histogram.

#if FLOATS
const int GAP_BINS = 10;  // 60 dB

bool tops_gap(int bin) {
  bool gap = counts[bin] > 0u;
  for (int i = 1; i <= GAP_BINS; ++i) gap = gap && counts[max(bin - i, 1)] == 0u;
  if (!gap) return false;
  uint above = 0u;
  uint below = 0u;
  // Bin 0 holds the zeros, which tell nothing.
  for (int i = 1; i < MAGNITUDE_BINS; ++i) {
    above += i >= bin ? counts[i] : 0u;
    below += i < bin ? counts[i] : 0u;
  }
  return above > 0u && above <= below / 4u;
}
#endif

void main() {
  uint frame = gl_WorkGroupID.x;
  uint bin = gl_LocalInvocationIndex;
  if (bin == 0u) swamped[0] = 0u;
#if FLOATS
  counts[bin] = histograms[frame * MAGNITUDE_BINS + bin];
  histograms[frame * MAGNITUDE_BINS + bin] = 0u;
  barrier();
  if (tops_gap(int(bin))) swamped[0] = 1u;
  barrier();
#endif
  if (bin > 0u) return;
  FrameFacts known = facts[frame];
  faults[frame] = known.non_finite << Fault_non_finite | swamped[0] << Fault_swamped |
                  (1u - known.lit) << Fault_blank | (1u - known.clear) << Fault_faint;
  // Integers need no search for their peak.
  facts[frame] = FrameFacts(FLOATS == 1 ? 0u : floatBitsToUint(32767.0), 0u, 0u, 0u);
}
