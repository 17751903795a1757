// Finds the bounds of the bricks, which are tier 0 of the hierarchy. A workgroup takes a brick, and an invocation a
// column of its voxels, so that adjacent fetches are of adjacent texels.
#include "render/bricks.glsl"
#include "render/envelope.glsl"

void main() {
  // Groups are numbered along one line, since a long thin grid needs more than one dimension of a dispatch holds.
  int number = int(gl_WorkGroupID.x + gl_NumWorkGroups.x * gl_WorkGroupID.y);
  ivec3 corner = point_numbered(number, tier_size(0)) << BRICK_SHIFT;
  if (gl_LocalInvocationIndex == 0u) {
    extremes[0] = ~0u;
    extremes[1] = 0u;
  }
  barrier();

  // Amplitudes order as their bits do.
  uint least = ~0u;
  uint greatest = 0u;
  for (int z = 0; z < BRICK_REACH; ++z) {
    ivec3 voxel = clamp(corner + ivec3(gl_LocalInvocationID.xy, z) - 1, ivec3(0), counts - 1);
    uint bits = floatBitsToUint(voxel_value(envelope, voxel)) & 0x7fffffffu;
    least = min(least, bits);
    greatest = max(greatest, bits);
  }
  atomicMin(extremes[0], least);
  atomicMax(extremes[1], greatest);
  barrier();

  if (gl_LocalInvocationIndex == 0u && number < tier_nodes(0)) {
    bricks[number] = pack_bounds(uintBitsToFloat(extremes[0]), uintBitsToFloat(extremes[1]));
  }
}
