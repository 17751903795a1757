// Subtracts the clutter, which is the vectors times their projections, and sums the power and the lag-one
// autocorrelation of what is left. The filtered frames are never stored, so the ensemble stays for another cut-off.
//
// The frames of a voxel are shared among DOPPLER_PARTS invocations: that fills a GPU with a small image, and
// keeps the largest ensemble within llvmpipe's loop limit.

#include "complex.glsl"
#include "doppler/page.glsl"

// The autocorrelation in xy and the energy in z, of a block of frames and its link to the next.
vec3 block_sums(int first, int voxel, float scale) {
  vec2 left[DOPPLER_BLOCK + 1];
  for (int i = 0; i <= DOPPLER_BLOCK; ++i) left[i] = samples[row_start(min(first + i, FRAMES - 1)) + voxel];
  for (int k = 0; k < vector_count; ++k) {
    vec2 projection = projections[k * ROW_LENGTH + voxel];
    for (int i = 0; i <= DOPPLER_BLOCK; ++i) {
      left[i] -= complex_product(projection, vectors[k * FRAMES + min(first + i, FRAMES - 1)]);
    }
  }
  for (int i = 0; i <= DOPPLER_BLOCK; ++i) left[i] *= first + i < FRAMES ? scale : 0.0;

  vec3 sums = vec3(0.0);
  for (int i = 0; i < DOPPLER_BLOCK; ++i) sums += vec3(conjugate_product(left[i + 1], left[i]), dot(left[i], left[i]));
  return sums;
}

void main() {
  int voxel = min(int(gl_GlobalInvocationID.x), PAGE_VOXELS - 1);
  int part = int(gl_LocalInvocationID.y);
  float scale = page_scale();

  vec3 sums = vec3(0.0);
  for (int first = part * DOPPLER_BLOCK; first < FRAMES; first += DOPPLER_PARTS * DOPPLER_BLOCK) {
    sums += block_sums(first, voxel, scale);
  }
  part_sums[gl_LocalInvocationIndex] = vec4(sums, 0.0);
  barrier();
  if (part > 0 || voxel != int(gl_GlobalInvocationID.x)) return;

  for (int other = 1; other < DOPPLER_PARTS; ++other) sums += part_sums[other * DOPPLER_LANES + gl_LocalInvocationID.x].xyz;
  float size = max(abs(sums.x), abs(sums.y));
  // The square of the scale may be beyond a float.
#if FLOATS_ONLY
  float unscale = intBitsToFloat(page_exponent() << 23);
  precise float mean = sums.z / float(FRAMES) * unscale * unscale;
#else
  float mean = float(double(sums.z) / (double(FRAMES) * double(scale) * double(scale)));
#endif
  echo[first_output + voxel] = samples[row_start(0) + voxel];
  power[first_output + voxel] = mean;
  velocity[first_output + voxel] = size > 1e-36 ? velocity_per_radian * atan(sums.y / size, sums.x / size) : 0.0;
}
