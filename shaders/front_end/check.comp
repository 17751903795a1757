// Turns what the other passes learnt of each frame into a bit for each Fault, in memory that the host reads without
// waiting, and clears it for the next run. A workgroup takes one frame.
//
// A frame is swamped if a few of its samples stand far above all the others, as a time stamp or a header does.
// Echoes are band-limited, so however strong one is, the samples round it leave no gap in the histogram.

#if FLOATS
const int GAP_BINS = 10;  // 60 dB
const int NON_FINITE = MAGNITUDE_BINS - 1;

bool tops_gap(int bin) {
  bool gap = counts[bin] > 0u && bin > lowest_bin[0];
  for (int i = 1; i <= GAP_BINS; ++i) gap = gap && counts[max(bin - i, 1)] == 0u;
  if (!gap) return false;
  uint above = 0u;
  uint below = 0u;
  // Bin 0 holds the zeros, which tell nothing.
  for (int i = 1; i < NON_FINITE; ++i) {
    above += i >= bin ? counts[i] : 0u;
    below += i < bin ? counts[i] : 0u;
  }
  return above > 0u && above <= below / 4u;
}
#endif

void main() {
  int frame = int(gl_WorkGroupID.x);
  int own = int(gl_LocalInvocationIndex);  // A bin, and a mark.
  const uint IMAGE_FAULTS = 1u << Fault_blank | 1u << Fault_faint;
  if (own == 0) found[0] = IMAGE_FAULTS;
  bool marked = marks[frame * 2 * LEVEL_MARKS + own] != 0u;
  marks[frame * 2 * LEVEL_MARKS + own] = 0u;
#if FLOATS
  counts[own] = histograms[frame * MAGNITUDE_BINS + own];
  histograms[frame * MAGNITUDE_BINS + own] = 0u;
  if (own == 0) lowest_bin[0] = NON_FINITE;
  barrier();
  // Every frame has a gap under its lowest bin, and counting for that would take most of the pass's time.
  if (own > 0 && counts[own] > 0u) atomicMin(lowest_bin[0], own);
#endif
  barrier();

  if (marked) atomicAnd(found[0], own < LEVEL_MARKS ? ~IMAGE_FAULTS : ~(1u << Fault_blank));
#if FLOATS
  if (own == NON_FINITE && counts[own] > 0u) atomicOr(found[0], 1u << Fault_non_finite);
  if (tops_gap(own)) atomicOr(found[0], 1u << Fault_swamped);
#endif
  barrier();

  if (own > 0) return;
  faults[first_fault + frame] = found[0];
  peaks[frame] = FLOATS == 1 ? 0u : floatBitsToUint(32767.0);  // Integers need no search.
}
