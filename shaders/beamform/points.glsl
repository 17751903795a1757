// Where a voxel is. `bound` counts it within the binding of `points`.
#if GRID_KIND == GridKind_sector
#include "sector.glsl"
#endif

vec3 point_at(ivec3 index, int bound) {
  vec3 coordinates = grid_origin + index.x * grid_step_x + index.y * grid_step_y + index.z * grid_step_z;
#if GRID_KIND == GridKind_list
  return points[bound].xyz * units_per_metre;
#elif GRID_KIND == GridKind_sector
  return grid_apex + sector_offset(coordinates);
#else
  return coordinates;
#endif
}
