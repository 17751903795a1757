// Copies a batch of beamformed frames into their rows of a page, and raises the page's peak. The bits of floats
// that are not negative order as integers do.

#include "doppler/page.glsl"

void main() {
  int voxel = int(gl_GlobalInvocationID.x);
  if (voxel >= PAGE_VOXELS) return;
  float peak = 0.0;
  for (int frame = int(gl_WorkGroupID.y); frame < FRAMES; frame += int(gl_NumWorkGroups.y)) {
    vec2 value = images[frame * image_stride + voxel];
    samples[row_start(frame) + voxel] = value;
    peak = max(peak, max(abs(value.x), abs(value.y)));
  }
  if (floatBitsToUint(peak) > peaks[PAGE_INDEX]) atomicMax(peaks[PAGE_INDEX], floatBitsToUint(peak));
}
