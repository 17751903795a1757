// Counts one tile's digits into its segment's histogram. With SCATTER that histogram has become each bin's next
// free place, so the same addition reserves room, and the items move there. Their order within a bin is left to
// chance; no two items are equal, so the final order is not.
#include "render/radix.glsl"

const int per_lane = SORT_TILE / RADIX_BINS;

void main() {
  ivec4 tile = tiles[gl_WorkGroupID.x];
  clear_bins();
  uvec2 held[per_lane];
  uint places[per_lane];
  for (int slot = 0; slot < per_lane; ++slot) {
    int at = slot * RADIX_BINS + own_bin();
    held[slot] = source[tile.x + min(at, tile.y - 1)];
    places[slot] = 0u;
    if (at < tile.y) places[slot] = atomicAdd(bins[digit_of(held[slot], digit)], 1u);
  }
  barrier();
  uint count = bins[own_bin()];
  if (count > 0u) bins[own_bin()] = atomicAdd(histograms[tile.z * RADIX_BINS + own_bin()], count);
#if SCATTER
  barrier();
  for (int slot = 0; slot < per_lane; ++slot) {
    if (slot * RADIX_BINS + own_bin() < tile.y) {
      destination[bins[digit_of(held[slot], digit)] + places[slot]] = held[slot];
    }
  }
#endif
}
