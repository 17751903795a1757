// From amplitudes to colours, for every view. Positions are fractional indices of the view's box, which is the
// image's grid unless that is a sector, and a level is in octaves above white.
//
//   gain      the level of amplitude 1, as a plane over the indices: white level, gain and depth gain in one
//   tone      the dynamic range in octaves (0 for linear, -1 for a map of speed), gamma,
//             the flow's level in octaves, the velocity range
//   palettes  256 colours of brightness, then 256 of velocity
#include "render/envelope.glsl"
#include "render/scan_conversion.glsl"

// In a map of speed, 0 means that no track is there. Mixed with that, a vessel would look slower than it is.
bool has_holes() { return tone.x < 0; }

float value_in_box(sampler3D image, vec3 index) {
  index = image_index(index);
  return value_at(image, has_holes() ? round(index) : index);
}

float gain_at(vec3 index) { return dot(gain.xyz, index) + gain.w; }

float octaves_of(float amplitude) { return amplitude > 0 ? log2(amplitude) : -1e6; }

float brightness_of(float level) {
  level = min(level, 0.0);
  float linear = tone.x > 0 ? max(1 + level / tone.x, 0.0) : exp2(max(level, -120.0));
  return tone.y == 1 ? linear : exp2(max(octaves_of(linear) * tone.y, -120.0));
}

vec3 palette_color(int which, float fraction) {
  return unpackUnorm4x8(palettes[256 * which + int(clamp(fraction, 0.0, 1.0) * 255 + 0.5)]).rgb;
}

vec3 velocity_color(vec3 index) { return palette_color(1, 0.5 + 0.5 * value_in_box(velocity, index) / tone.w); }

// Of a point of a plane that has this amplitude.
vec3 surface_color(float amplitude, vec3 index) {
  vec3 color = palette_color(0, brightness_of(octaves_of(amplitude) + gain_at(index)));
#if FLOW
  // Fading in over half a decibel smooths the edge.
  float cover = clamp((octaves_of(value_in_box(power, index)) - tone.z) * 12, 0.0, 1.0);
  if (cover > 0) color = mix(color, velocity_color(index), cover);
#endif
  return color;
}

bool within_box(vec3 index) {
  vec3 slack = 1e-3 + 1e-6 * box_counts();
  return index == clamp(index, -slack, box_counts() - 1 + slack);
}

bool within_grid(vec3 index) {
#if SECTOR != SectorUse_none
  if (!within_sector(index)) return false;
#endif
  return within_box(index);
}

// A position for a slice, and a ray's direction for a camera.
vec3 at_pixel(vec2 pixel) { return corner + pixel.x * per_column + pixel.y * per_row; }

ivec2 own_texel() { return ivec2(gl_GlobalInvocationID.xy) + ivec2(0, first_row); }

bool own_pixel_exists() { return all(lessThan(own_texel(), imageSize(picture))); }

vec2 own_pixel() { return vec2(own_texel()) + 0.5; }

void paint(vec3 color) { imageStore(picture, own_texel(), vec4(color, 1)); }
