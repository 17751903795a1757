// Refits the brick hierarchy from the bottom up. A workgroup takes 8 x 8 x 8 nodes of `first_tier`, from the voxels
// or from the pass before, and reduces them in shared memory to the three tiers above.
#include "render/bricks.glsl"

const uint no_bounds = 0x0000ffffu;

uint merged(uint a, uint b) { return min(a & 0xffffu, b & 0xffffu) | max(a, b) & 0xffff0000u; }

// A brick's cells touch 9 voxels along each index. One more on each side makes the bounds hold for a ray's sample
// that rounding has put just outside.
uint brick_bounds(ivec3 brick) {
  ivec3 low = max((brick << BRICK_SHIFT) - 1, 0);
  ivec3 high = min(((brick + 1) << BRICK_SHIFT) + 1, counts - 1);
  float least = voxel_value(envelope, low);
  float greatest = least;
  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      // A constant count, so that a row's fetches are in flight together.
      for (int x = 0; x < (1 << BRICK_SHIFT) + 3; ++x) {
        float amplitude = voxel_value(envelope, ivec3(min(low.x + x, high.x), y, z));
        least = min(least, amplitude);
        greatest = max(greatest, amplitude);
      }
    }
  }
  return pack_bounds(least, greatest);
}

void main() {
  // Groups are numbered along one line, since a long thin grid needs more than one dimension of a dispatch holds.
  ivec3 groups = tier_size(first_tier + BRICK_TIERS_PER_PASS);
  int group = int(gl_WorkGroupID.x + gl_NumWorkGroups.x * gl_WorkGroupID.y);
  ivec3 local = ivec3(gl_LocalInvocationID);
  ivec3 node = ivec3(group % groups.x, group / groups.x % groups.y, group / groups.x / groups.y) * 8 + local;
  bool exists = all(lessThan(node, tier_size(first_tier)));

  int tier_start = first_node;
  uint bounds = no_bounds;
  if (exists) {
    int at = tier_start + number_of(node, tier_size(first_tier));
#if FROM_VOXELS
    bounds = brick_bounds(node);
    bricks[at] = bounds;
#else
    bounds = bricks[at];
#endif
  }
  group_bounds[gl_LocalInvocationIndex] = bounds;

  for (int rise = 1; rise <= BRICK_TIERS_PER_PASS; ++rise) {
    barrier();
    int tier = first_tier + rise;
    tier_start += tier_nodes(tier - 1);
    if (exists && tier <= top_tier && (local & (1 << rise) - 1) == ivec3(0)) {
      for (int child = 1; child < 8; ++child) {
        ivec3 shift = (ivec3(child, child >> 1, child >> 2) & 1) << rise - 1;
        bounds = merged(bounds, group_bounds[number_of(local + shift, ivec3(8))]);
      }
      group_bounds[gl_LocalInvocationIndex] = bounds;
      bricks[tier_start + number_of(node >> rise, tier_size(tier))] = bounds;
    }
  }
}
