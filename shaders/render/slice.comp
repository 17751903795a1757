// Draws a plane face on. Where a pixel covers several voxels their amplitudes are averaged, so that a thin target
// cannot fall between pixels.
#include "render/tone.glsl"

void main() {
  if (!own_pixel_exists()) return;
  vec3 index = at_pixel(own_pixel());
  if (!within_grid(index)) {
    paint(background);
    return;
  }
  float sum = 0.0;
  for (int row = 0; row < subsamples.y; ++row) {
    for (int column = 0; column < subsamples.x; ++column) {
      vec2 shift = (vec2(column, row) + 0.5) / vec2(subsamples) - 0.5;
      sum += value_at(envelope, index + shift.x * per_column + shift.y * per_row);
    }
  }
  paint(surface_color(sum / (subsamples.x * subsamples.y), index));
}
