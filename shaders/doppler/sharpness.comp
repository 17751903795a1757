// Sums the fourth power of the envelope over each of `runs` interleaved sets of voxels. Only a double has the range.

#include "generated/doppler.glsl"

SUMS_BUFFER { double sums[]; };

void main() {
  int run = int(gl_GlobalInvocationID.x);
  if (run >= runs) return;
  double sum = 0.0;
  for (int voxel = run; voxel < count; voxel += runs) {
    dvec2 value = dvec2(voxels[voxel]);
    double intensity = dot(value, value);
    sum += intensity * intensity;
  }
  sums[run] = sum;
}
