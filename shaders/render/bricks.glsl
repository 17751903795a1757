// The hierarchy of brick bounds. Tier 0 is the bricks, and a node of each higher tier covers 2 x 2 x 2 of the tier
// below. Tiers follow one another in one buffer. A node is the upper 16 bits of two floats: the least amplitude,
// rounded down, in its low half and the greatest, rounded up, in its high half. That keeps a float's whole range.
#include "generated/envelope.glsl"
#include "numbering.glsl"

ivec3 tier_size(int tier) { return ((counts - 1) >> (BRICK_SHIFT + tier)) + 1; }

int tier_nodes(int tier) {
  ivec3 size = tier_size(tier);
  return size.x * size.y * size.z;
}

uint pack_bounds(float least, float greatest) {
  return floatBitsToUint(least) >> 16 | (floatBitsToUint(greatest) + 0xffffu) & 0xffff0000u;
}

vec2 unpack_bounds(uint bounds) { return uintBitsToFloat(uvec2(bounds << 16, bounds & 0xffff0000u)); }
