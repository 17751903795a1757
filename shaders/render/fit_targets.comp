// Measures each of the sorted maxima along each index: a parabola through three levels in dB, which is exact for a
// Gaussian, gives its place and height; the points where it falls to half that amplitude give its width.
#include "render/envelope.glsl"

// Six walks stay within a software renderer's limit on loops.
const int longest_walk = 8192;

// In voxels; negative if the grid ends first.
float reach_to(float half_height, ivec3 voxel, ivec3 direction) {
  float before = voxel_value(envelope, voxel);
  for (int walked = 0; walked < longest_walk; ++walked) {
    voxel += direction;
    if (voxel != clamp(voxel, ivec3(0), counts - 1)) break;
    float amplitude = voxel_value(envelope, voxel);
    if (amplitude <= half_height) return walked + (before - half_height) / (before - amplitude);
    before = amplitude;
  }
  return -1.0;
}

void main() {
  uint target = gl_GlobalInvocationID.x;
  if (target >= item_count[0]) return;
  int number = int(items[target].y);
  ivec3 voxel = point_numbered(number, counts);
  float peak = voxel_value(envelope, voxel);
  TargetFit fit = TargetFit(vec3(0), number, vec3(0), log2(peak));

  for (int index = 0; index < 3; ++index) {
    if (voxel[index] == 0 || voxel[index] == counts[index] - 1) continue;
    ivec3 direction = ivec3(equal(ivec3(index), ivec3(0, 1, 2)));
    vec2 neighbours = vec2(voxel_value(envelope, voxel - direction), voxel_value(envelope, voxel + direction));
    // A null beside the peak would throw the parabola far up; this limits its rise to 3 dB.
    vec2 fall = -log2(max(neighbours / peak, 1.0 / 16));
    float shift = 0.5 * (fall.x - fall.y) / max(fall.x + fall.y, 1e-6);
    float rise = 0.25 * (fall.x - fall.y) * shift;
    fit.shift[index] = shift;
    fit.log2_amplitude += rise;

    float half_height = peak * exp2(rise - 1);
    vec2 reach = vec2(reach_to(half_height, voxel, -direction), reach_to(half_height, voxel, direction));
    if (min(reach.x, reach.y) >= 0) fit.widths[index] = reach.x + reach.y;
  }
  fits[target] = fit;
}
