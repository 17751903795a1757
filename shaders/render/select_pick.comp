// Picks the digit whose bin holds the wanted rank, and clears the histogram for the next pass.
#include "render/radix.glsl"

void main() {
  uint rank = state[0].rank;
  uint count = histogram[own_bin()];
  histogram[own_bin()] = 0u;
  // Every lane has read the rank before one changes it.
  memoryBarrierBuffer();
  uint before = scan_bins(count);
  if (digit == 0) {
    uint total = bins[RADIX_BINS - 1];
    // total * per_million / 10^6, in steps that stay within 32 bits.
    uint rest = total % 1000000u;
    uint thousandths = rest * (per_million / 1000u) + rest * (per_million % 1000u) / 1000u;
    rank = min(total / 1000000u * per_million + thousandths / 1000u, total - 1u);
    if (own_bin() == 0) state[0].total = total;
  }
  if (rank >= before && rank - before < count) {
    state[0].key |= uint(own_bin()) << 24 - 8 * digit;
    state[0].rank = rank - before;
  }
}
