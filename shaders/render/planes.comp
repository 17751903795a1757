// Draws up to three planes in perspective. Each is given by the inverse of its depth as a plane over the pixels,
// which is 0 for one that is missing or seen edge on.
#include "render/tone.glsl"
#include "render/outlines.glsl"

void main() {
  if (!own_pixel_exists()) return;
  vec3 ray = at_pixel(own_pixel());
  vec3 nearness = vec3(own_pixel(), 1) * mat3(plane_0, plane_1, plane_2);
  const float nothing = 1e6;
  float depth = nothing;
  for (int plane = 0; plane < 3; ++plane) {
    if (nearness[plane] * depth > 1 && within_grid(eye + ray / nearness[plane])) depth = 1 / nearness[plane];
  }
  vec3 index = eye + ray * depth;
  vec3 color = background;
  if (depth < nothing) color = surface_color(value_in_box(envelope, index), index);
  paint(with_outlines(color, own_pixel(), depth, 0.0));
}
