// Puts the levels of some images on the stack, and tallies each run of their voxels.

#include "generated/ulm.glsl"
#include "ulm/tally.glsl"

float level_at(int first) {
  vec2 parts = abs(vec2(images[first], FLOATS == 2 ? images[first + FLOATS - 1] : 0.0));
  uvec2 bits = floatBitsToUint(parts);
  // Scaled, since the square may leave the range of a float.
  float larger = max(parts.x, parts.y);
  if (max(bits.x, bits.y) >= 0x7f800000u || larger < 1e-37) return silent;
  float ratio = min(parts.x, parts.y) / larger;
  return log2(larger) + 0.5 * log2(1 + ratio * ratio);
}

void main() {
  int image = int(gl_WorkGroupID.y);
  int frame = first_frame + image;
  int start = int(gl_WorkGroupID.x) * ULM_RUN;
  int end = min(start + ULM_RUN, voxels);
  vec4 tally = empty_tally;
  for (int voxel = start + int(gl_LocalInvocationID.x); voxel < end; voxel += ULM_LANES) {
    float level = level_at(image * image_stride + voxel * FLOATS);
    levels[frame * voxels + voxel] = level;
    if (level > silent) tally = joined(tally, vec4(level, 1, level, 0));
  }
  tally = workgroup_tally(tally);
  if (gl_LocalInvocationID.x == 0) runs[frame * int(gl_NumWorkGroups.x) + int(gl_WorkGroupID.x)] = tally;
}
