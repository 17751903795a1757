// Delay-and-sum: one invocation for each voxel, over some of the transmits and receivers.
//
// Lengths are in units of a packed trace's length, so a path is a position in the trace. The kernels in beamform/
// compute the same sum, and differ in what they keep in registers and share between terms.
#pragma optionNV(unroll all)
#include "generated/front_end.glsl"
#include "complex.glsl"
#include "packed_traces.glsl"
#include "scale.glsl"
#include "beamform/terms.glsl"
#include "beamform/paths.glsl"
#include "beamform/points.glsl"
#include "beamform/sums.glsl"

#if KERNEL == Kernel_transmits
#include "beamform/transmits.glsl"
#elif KERNEL == Kernel_pairs
#include "beamform/pairs.glsl"
#elif KERNEL == Kernel_lattice
#include "beamform/lattice.glsl"
#elif TEAM > 1
#include "beamform/teams.glsl"
#else
#include "beamform/ensemble.glsl"
#endif

void main() {
#if RESERVE > 0
  if (frames < 0) {  // Never. Unused shared memory makes the compiler spend registers; see docs/performance.md.
    reserved[gl_LocalInvocationIndex] = aperture;
    voxels[0].x = reserved[first_tile];
  }
#endif
  ivec3 size = ivec3(TILE_X, TILE_Y, 1);  // Converting gl_WorkGroupSize crashes NVIDIA's compiler.
  ivec3 tiles = (grid_counts + size - 1) / size;
  int tile = first_tile + int(gl_WorkGroupID.x);
  ivec3 index = ivec3(tile % tiles.x, tile / tiles.x % tiles.y, tile / (tiles.x * tiles.y)) * size +
                ivec3(gl_LocalInvocationID);
#if TEAM > 1
  // Those beyond the grid still add their frames for the team.
  int first_x = index.x - int(member);
  int count = index.y < grid_counts.y ? grid_counts.x - first_x : 0;
  index = min(index, grid_counts - 1);
#else
  if (any(greaterThanEqual(index, grid_counts))) return;
#endif

  int voxel = (index.z * grid_counts.y + index.y) * grid_counts.x + index.x - first_voxel;
  vec3 point = point_at(index, voxel);
  fit_window(point);
  enter_medium(point);
  int batch = int(gl_WorkGroupID.y);  // A frame, or for the ensemble kernel BLOCK of them.
#if TEAM > 1
  beamform(point, first_row + batch * batch_rows, voxel - index.x + first_x, count, batch);
#else
  beamform(point, first_row + batch * batch_rows, voxel, batch);
#endif
}
