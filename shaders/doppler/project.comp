// The inner products of each voxel's series of frames with some vectors. `projections` has a row for each vector.
// An invocation takes BLOCK vectors, so that they share its loads.

#include "doppler/page.glsl"

void main() {
  int voxel = int(gl_GlobalInvocationID.x);
  if (voxel >= PAGE_VOXELS) return;
  int first = int(gl_WorkGroupID.y) * BLOCK;

  vec2 sums[BLOCK];
  for (int k = 0; k < BLOCK; ++k) sums[k] = vec2(0.0);
  for (int frame = 0; frame < FRAMES; ++frame) {
    vec2 value = samples[row_start(frame) + voxel];
    for (int k = 0; k < BLOCK; ++k) {
      sums[k] += conjugate_product(value, vectors[min(first + k, vector_count - 1) * FRAMES + frame]);
    }
  }
  for (int k = 0; k < BLOCK; ++k) {
    if (first + k < vector_count) projections[(first + k) * output_stride + voxel] = sums[k];
  }
}
