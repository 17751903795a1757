// For the stages that give one value for each voxel.

#if STAGE_SECTOR
#define exact_phasor stage_exact_phasor
#define sector_offset stage_sector_offset
#include "sector.glsl"
#undef exact_phasor
#undef sector_offset
#endif

uniform vec3 stage_apex;
uniform vec3 stage_origin;
uniform vec3 stage_step_0;
uniform vec3 stage_step_1;
uniform vec3 stage_step_2;

ivec3 stage_index_of(int voxel, ivec3 counts) {
  return ivec3(voxel % counts.x, voxel / counts.x % counts.y, voxel / counts.x / counts.y);
}

vec3 stage_position_of(ivec3 index) {
  vec3 coordinates = stage_origin + index.x * stage_step_0 + index.y * stage_step_1 + index.z * stage_step_2;
#if STAGE_SECTOR
  return stage_apex + stage_sector_offset(coordinates);
#else
  return coordinates;
#endif
}

void stage_store(int voxel, vec2 value) {
  if (any(equal(floatBitsToUint(value) & 0x7f800000u, uvec2(0x7f800000u)))) stage_marks[StageFault_non_finite] = 1;
#if STAGE_REAL_OUTPUT
  stage_output[voxel] = value.x;
#else
  stage_output[2 * voxel] = value.x;
  stage_output[2 * voxel + 1] = value.y;
#endif
}
