// Appends the local maxima among a range of voxels to a list, as items that sort brightest first and then in memory
// order. Of equal neighbours only the first is a maximum.
#include "render/envelope.glsl"

void main() {
  if (int(gl_GlobalInvocationID.x) >= count) return;
  int number = first + int(gl_GlobalInvocationID.x);
  ivec3 voxel = point_numbered(number, counts);
  float amplitude = voxel_value(envelope, voxel);
  if (amplitude <= 0) return;

  ivec3 low = max(voxel - 1, 0);
  ivec3 high = min(voxel + 1, counts - 1);
  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        float other = voxel_value(envelope, ivec3(x, y, z));
        if (other > amplitude || (other == amplitude && number_of(ivec3(x, y, z), counts) < number)) return;
      }
    }
  }
  items[atomicAdd(item_count[0], 1u)] = uvec2(~floatBitsToUint(amplitude), number);
}
