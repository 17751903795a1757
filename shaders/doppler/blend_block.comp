// Adds a block's image to the whole one. A voxel's shares in the blocks that hold it sum to 1, and are the product of
// one for each index. Velocities wrap, so they are added as phasors as long as their power; `angle` turns those back.

#include "numbering.glsl"

void main() {
  int voxel = int(gl_GlobalInvocationID.x);
  if (voxel >= block_counts.x * block_counts.y * block_counts.z) return;
#if BLENDED == Blended_angle
  vec2 phasor = vec2(block[2 * voxel], block[2 * voxel + 1]);
  float size = max(abs(phasor.x), abs(phasor.y));
  whole[voxel] = size > 1e-36 ? velocity_per_radian * atan(phasor.y / size, phasor.x / size) : 0.0;
#else
  ivec3 index = point_numbered(voxel, block_counts);
  ivec3 at = first_shares + index;
  float share = shares[at.x] * shares[at.y] * shares[at.z];
  int to = number_of(block_first + index, counts);
#if BLENDED == Blended_real
  whole[to] += share * block[voxel];
#else
#if BLENDED == Blended_complex
  vec2 value = vec2(block[2 * voxel], block[2 * voxel + 1]);
#else
  float phase = block[voxel] / velocity_per_radian;
  vec2 value = block_power[voxel] * vec2(cos(phase), sin(phase));
#endif
  whole[2 * to] += share * value.x;
  whole[2 * to + 1] += share * value.y;
#endif
#endif
}
