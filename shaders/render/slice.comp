// Draws a plane face on. Where a pixel covers several voxels their amplitudes are averaged, so that a thin target
// cannot fall between pixels.
#include "render/tone.glsl"

void main() {
  if (!own_pixel_exists()) return;
  vec3 index = at_pixel(own_pixel());
  float cover = within_box(index) ? 1.0 : 0.0;
#if SECTOR != SectorUse_none
  // Four points of the pixel smooth the sector's slanted edges.
  for (int point = 0; point < 4; ++point) {
    vec2 shift = vec2(point & 1, point >> 1) * 0.5 - 0.25;
    if (!within_sector(index + shift.x * per_column + shift.y * per_row)) cover -= 0.25;
  }
#endif
  if (cover <= 0) {
    paint(background);
    return;
  }
  float sum = 0.0;
  int count = 0;
  for (int row = 0; row < subsamples.y; ++row) {
    for (int column = 0; column < subsamples.x; ++column) {
      vec2 shift = (vec2(column, row) + 0.5) / vec2(subsamples) - 0.5;
      float value = value_in_box(envelope, index + shift.x * per_column + shift.y * per_row);
      sum += value;
      if (value > 0 || !has_holes()) ++count;
    }
  }
  vec3 color = surface_color(sum / max(count, 1), index);
  paint(cover < 1 ? mix(background, color, cover) : color);
}
