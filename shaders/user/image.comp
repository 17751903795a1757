// Runs a user's stage on each voxel of an image. The input's box is the output's with the stage's reach round it, as
// far as the grid goes, so its edges are met only where they are the grid's.

#include "user/common.glsl"
#include "user/voxels.glsl"

int stage_own = int(gl_GlobalInvocationID.x);
ivec3 stage_index = stage_output_first + stage_index_of(stage_first + stage_own, stage_output_counts);

vec3 position = stage_position_of(stage_index);

#if STAGE_SECTOR
float stage_gap(ivec3 step) { return distance(stage_position_of(stage_index + step), position); }
vec3 spacing = vec3(stage_gap(ivec3(1, 0, 0)), stage_gap(ivec3(0, 1, 0)), stage_gap(ivec3(0, 0, 1)));
#else
vec3 spacing = stage_spacing;
#endif

vec2 image(int dx, int dy, int dz) {
  ivec3 offset = dx * ivec3(equal(ivec3(0, 1, 2), stage_indices.xxx)) +
                 dy * ivec3(equal(ivec3(0, 1, 2), stage_indices.yyy)) +
                 dz * ivec3(equal(ivec3(0, 1, 2), stage_indices.zzz));
  ivec3 reached = clamp(offset, -stage_reach, stage_reach);
  if (reached != offset) stage_marks[StageFault_beyond_reach] = 1;
  ivec3 at = clamp(stage_index + reached - stage_input_first, ivec3(0), stage_input_counts - 1);
  int voxel = (at.z * stage_input_counts.y + at.y) * stage_input_counts.x + at.x - stage_bound_first;
#if STAGE_REAL_INPUT
  return vec2(stage_input[voxel], 0.0);
#else
  return vec2(stage_input[2 * voxel], stage_input[2 * voxel + 1]);
#endif
}

void main() {
  if (stage_own < stage_count) stage_store(stage_own, stage_result());
}
