// Lists the places on the stack that are above their frame's threshold and the highest within `margin` voxels, in
// any order. Of equal neighbours only the first is a maximum. None is that near to the grid's faces.

#include "generated/ulm.glsl"

bool is_maximum(int place, float level) {
  for (int z = -margin.z; z <= margin.z; ++z) {
    for (int y = -margin.y; y <= margin.y; ++y) {
      for (int x = -margin.x; x <= margin.x; ++x) {
        int offset = (z * counts.y + y) * counts.x + x;
        float other = levels[place + offset];
        if (other > level || (other == level && offset < 0)) return false;
      }
    }
  }
  return true;
}

void main() {
  int voxels = counts.x * counts.y * counts.z;
  int frame = int(gl_WorkGroupID.y);
  int start = int(gl_WorkGroupID.x) * ULM_RUN;
  int end = min(start + ULM_RUN, voxels);
  float threshold = thresholds[frame];
  for (int voxel = start + int(gl_LocalInvocationID.x); voxel < end; voxel += ULM_LANES) {
    int place = frame * voxels + voxel;
    float level = levels[place];
    if (level <= threshold) continue;
    ivec3 index = ivec3(voxel % counts.x, voxel / counts.x % counts.y, voxel / counts.x / counts.y);
    if (index != clamp(index, margin, counts - 1 - margin)) continue;
    if (is_maximum(place, level)) places[atomicAdd(place_count[0], 1u)] = place;
  }
}
