// Runs a user's stage on each voxel of a page of an ensemble, laid out as doppler/page.glsl says. The clutter is
// subtracted as a frame is read.

#include "user/common.glsl"
#include "user/voxels.glsl"

int stage_own = int(gl_GlobalInvocationID.x);

vec3 position = stage_position_of(stage_index_of(stage_page.x + stage_own, stage_counts));

vec2 frame(int index) {
  index = clamp(index, 0, frames - 1);
  vec2 value = stage_samples[(stage_ring.x + index) % stage_ring.y * stage_page.w + stage_own];
  for (int k = 0; k < stage_vector_count; ++k) {
    value -= complex_product(stage_projections[k * stage_page.w + stage_own], stage_vectors[k * frames + index]);
  }
  return value;
}

void main() {
  if (stage_own < stage_page.z) stage_store(stage_page.y + stage_own, stage_result());
}
