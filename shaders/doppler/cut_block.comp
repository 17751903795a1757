// Copies a box out of each of some images. `strides` are those from one image, and one block, to the next.

#include "numbering.glsl"

void main() {
  int voxel = int(gl_GlobalInvocationID.x);
  if (voxel >= block_counts.x * block_counts.y * block_counts.z) return;
  int image = int(gl_WorkGroupID.y);
  int from = number_of(block_first + point_numbered(voxel, block_counts), counts);
  blocks[image * strides.y + voxel] = images[image * strides.x + from];
}
