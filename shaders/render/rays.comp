// Casts a ray through the volume for each pixel: its greatest level, or with COMPOSITE the light that its samples
// give off and absorb, front to back. For flow, `envelope` is the power and the colours are those of velocity.
//
// Samples lie at whole steps from the ray's start, and one at or below the threshold changes nothing. Skipping only
// passes over runs of such samples, as the bricks' bounds prove, so it cannot alter the picture.
#include "render/bricks.glsl"
#include "render/tone.glsl"
#include "render/outlines.glsl"

// In octaves; covers the rounding of interpolation, logarithms and gain.
const float bound_slack = 0.01;

vec3 start;
vec3 stride;
float step_depth;

float threshold;
vec3 brightest_index = vec3(0);
vec3 light = vec3(0);
float transparency = 1.0;

vec3 sample_index(int number) { return fma(vec3(number), stride, start); }

float level_at(vec3 index) {
#if SECTOR != SectorUse_none
  if (!within_sector(index)) return -1e6;
#endif
#if STORAGE == EnvelopeLayout_folded
  float amplitude = value_in_box(envelope, index);
#else
  // Many samples blend into a pixel, so the hardware's coarser weights do not show.
  float amplitude = textureLod(envelope, (image_index(index) + 0.5) / vec3(counts), 0.0).r;
#endif
  return min(octaves_of(amplitude) + gain_at(index), 0.0);
}

vec3 color_of(float brightness, vec3 index) {
#if FLOW
  return velocity_color(index) * min(2 * brightness, 1.0);
#else
  return palette_color(0, brightness);
#endif
}

bool finished() { return COMPOSITE != 0 ? transparency < 1.0 / 256 : threshold >= 0; }

float density_of(float brightness) {
#if CURVED
  float place = brightness * (opacity_count - 1);
  int point = min(int(place), opacity_count - 2);
  return mix(opacities[point], opacities[point + 1], place - point);
#else
  return max(brightness - brightness_of(floor_level), 0.0);
#endif
}

float fall_along(vec3 index, vec3 way) {
  return brightness_of(level_at(index - way)) - brightness_of(level_at(index + way));
}

// Blinn and Phong's light, in the camera's axes. Where the brightness is even there is no surface to light.
vec3 lit_color(vec3 color, vec3 index) {
  const vec3 lamp = normalize(vec3(-0.7, -1, -1));
  vec3 fall = vec3(fall_along(index, step_right), fall_along(index, step_down), fall_along(index, step_forward));
  vec3 normal = fall / max(length(fall), 1e-6);
  float highlight = pow(max(dot(normal, normalize(lamp - vec3(0, 0, 1))), 1e-6), 24.0);
  vec3 surface = color * (0.35 + 0.95 * max(dot(normal, lamp), 0.0)) + 0.3 * highlight;
  return mix(color, surface, shading * min(length(fall) * 12, 1.0));
}

void take_sample(float level, vec3 index) {
#if COMPOSITE
  float brightness = brightness_of(level);
  float density = density_of(brightness);
  float alpha = 1 - exp2(-extinction * step_depth * density * density * density);
  // The fall in brightness towards the light stands in for a surface normal, at one fetch and not six.
  float facing = clamp((brightness - brightness_of(level_at(index + towards_light))) * 6, -1.0, 1.0);
#if LIT
  vec3 color = color_of(brightness, index) * mix(0.9 + 0.35 * facing, 1.0, shading);
  light += transparency * alpha * (transparency * alpha > 1.0 / 512 ? lit_color(color, index) : color);
#else
  light += transparency * alpha * color_of(brightness, index) * (0.9 + 0.35 * facing);
#endif
  transparency *= 1 - alpha;
#else
  threshold = level;
  brightest_index = index;
#endif
}

ivec3 node_at(vec3 index, int tier) { return clamp(ivec3(index), ivec3(0), counts - 1) >> BRICK_SHIFT + tier; }

void march(int samples) {
  vec3 samples_per_voxel = 1 / max(abs(stride), 1e-6);
  ivec3 far_side = ivec3(greaterThanEqual(stride, vec3(0)));
  int tier = 0;
  int tier_start = 0;
  int next = 0;
  while (next < samples && !finished()) {
    int end = samples;
    bool saturated = false;
    if (top_tier >= 0) {
      vec3 index = sample_index(next);
      ivec3 node = node_at(index, tier);
      vec3 to_wall = abs(vec3(node + far_side << BRICK_SHIFT + tier) - index) * samples_per_voxel;
      end = next + 1 + int(min(min(to_wall.x, to_wall.y), min(to_wall.z, float(samples - next - 1))));
      vec2 gains = vec2(gain_at(index), gain_at(sample_index(end - 1)));
      vec2 bounds = unpack_bounds(bricks[tier_start + number_of(node, tier_size(tier))]);

      if (octaves_of(bounds.y) + max(gains.x, gains.y) + bound_slack <= threshold) {
        next = end;
        if (tier < top_tier && node_at(sample_index(next), tier + 1) != node >> 1) tier_start += tier_nodes(tier++);
        continue;
      }
      if (tier > 0) {
        tier_start -= tier_nodes(--tier);
        continue;
      }
      saturated = octaves_of(bounds.x) + min(gains.x, gains.y) >= bound_slack;
    }
    for (; next < end && !finished(); ++next) {
      vec3 index = sample_index(next);
      float level = saturated ? 0.0 : level_at(index);
      if (level > threshold) take_sample(level, index);
    }
  }
}

void main() {
  if (!own_pixel_exists()) return;
  vec3 ray = at_pixel(own_pixel());
  vec3 inverse_ray = 1 / mix(ray, vec3(1e-9), lessThan(abs(ray), vec3(1e-9)));
  vec3 low = -eye * inverse_ray;
  vec3 high = (box_counts() - 1 - eye) * inverse_ray;
  mat3x4 clip = mat3x4(clip_x, clip_y, clip_z);
  vec3 clip_eye = vec4(eye, 1) * clip;
  vec3 clip_ray = vec4(ray, 0) * clip;
  vec3 inverse_clip_ray = 1 / mix(clip_ray, vec3(1e-9), lessThan(abs(clip_ray), vec3(1e-9)));
  vec3 clip_low = -clip_eye * inverse_clip_ray;
  vec3 clip_high = (1 - clip_eye) * inverse_clip_ray;
  vec3 entries = max(min(low, high), min(clip_low, clip_high));
  vec3 exits = min(max(low, high), max(clip_low, clip_high));
  float entry = max(max(entries.x, entries.y), entries.z);
  float exit = min(min(exits.x, exits.y), exits.z);
  if (entry >= exit) {
    paint(with_outlines(background, own_pixel(), 0.0, 1.0));
    return;
  }

  // Whole steps from face to face. Each pixel has its own offset within a step, which turns rings into fine grain.
  int samples = int(ceil((exit - entry) * length(ray) / step_voxels));
  step_depth = (exit - entry) / samples;
  float offset = COMPOSITE != 0 ? fract(dot(own_pixel(), vec2(0.7548777, 0.5698403))) : 0.5;
  stride = ray * step_depth;
  start = eye + ray * entry + stride * offset;
  threshold = floor_level;
#if SECTOR != SectorUse_none
  // A ray that misses the sector shows the background.
  int outside = 0;
  for (; outside < samples; ++outside) {
    if (within_sector(sample_index(outside))) break;
  }
  if (outside == samples) {
    paint(with_outlines(background, own_pixel(), 0.0, 1.0));
    return;
  }
  start = sample_index(outside);
  samples -= outside;
#endif
  march(samples);

#if COMPOSITE
  vec3 color = min(light + transparency * color_of(0.0, start), 1.0);
#else
  float brightness = threshold > floor_level ? brightness_of(threshold) : 0.0;
  vec3 color = color_of(brightness, brightest_index);
  transparency = max(1 - 2 * brightness, 0.0);
#endif
  paint(with_outlines(color, own_pixel(), entry, 0.6 * transparency));
}
