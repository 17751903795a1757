// Refits the brick hierarchy from the bottom up. A workgroup takes 8 x 8 x 8 nodes of `first_tier`, and reduces them
// in shared memory to the three tiers above.
#include "render/bricks.glsl"

const uint no_bounds = 0x0000ffffu;

uint merged(uint a, uint b) { return min(a & 0xffffu, b & 0xffffu) | max(a, b) & 0xffff0000u; }

void main() {
  // Groups are numbered along one line, since a long thin grid needs more than one dimension of a dispatch holds.
  ivec3 groups = tier_size(first_tier + BRICK_TIERS_PER_PASS);
  int group = int(gl_WorkGroupID.x + gl_NumWorkGroups.x * gl_WorkGroupID.y);
  ivec3 local = ivec3(gl_LocalInvocationID);
  ivec3 node = point_numbered(group, groups) * 8 + local;
  bool exists = all(lessThan(node, tier_size(first_tier)));

  int tier_start = first_node;
  uint bounds = exists ? bricks[tier_start + number_of(node, tier_size(first_tier))] : no_bounds;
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
