// Correlates two series of each voxel, each less its clutter, at lags of 0 and 1. It is laid out as sums.comp is.

#include "complex.glsl"
#include "doppler/page.glsl"

#if MAGNITUDE_ONLY
RESULTS_BUFFER { float results[]; };
#else
RESULTS_BUFFER { Correlation results[]; };
#endif

void add_block(int first, int voxel, float scale, inout vec4 sums[2]) {
  vec2 a[DOPPLER_BLOCK + 1];
  vec2 b[DOPPLER_BLOCK + 1];
  for (int i = 0; i <= DOPPLER_BLOCK; ++i) {
    a[i] = samples[row_start(min(first + i, FRAMES - 1)) + voxel];
    b[i] = other_samples[row_start(min(first + i, FRAMES - 1)) + voxel];
  }
  for (int k = 0; k < max(vector_counts.x, vector_counts.y); ++k) {
    vec2 of_a = k < vector_counts.x ? projections[k * ROW_LENGTH + voxel] : vec2(0.0);
    vec2 of_b = k < vector_counts.y ? other_projections[k * ROW_LENGTH + voxel] : vec2(0.0);
    ivec2 rows = max(min(ivec2(k), vector_counts - 1), 0) * FRAMES;
    for (int i = 0; i <= DOPPLER_BLOCK; ++i) {
      int frame = min(first + i, FRAMES - 1);
      if (k < vector_counts.x) a[i] -= complex_product(of_a, vectors[rows.x + frame]);
      if (k < vector_counts.y) b[i] -= complex_product(of_b, other_vectors[rows.y + frame]);
    }
  }
  for (int i = 0; i <= DOPPLER_BLOCK; ++i) {
    a[i] *= first + i < FRAMES ? scale : 0.0;
    b[i] *= first + i < FRAMES ? scale : 0.0;
  }
  for (int i = 0; i < DOPPLER_BLOCK; ++i) {
    sums[0] += vec4(conjugate_product(a[i], b[i]), conjugate_product(a[i + 1], b[i]));
    sums[1] += vec4(conjugate_product(b[i + 1], a[i]), dot(a[i], a[i]), dot(b[i], b[i]));
  }
}

void main() {
  int voxel = min(int(gl_GlobalInvocationID.x), PAGE_VOXELS - 1);
  int part = int(gl_LocalInvocationID.y);
  vec4 sums[2] = vec4[](vec4(0.0), vec4(0.0));
  for (int first = part * DOPPLER_BLOCK; first < FRAMES; first += DOPPLER_PARTS * DOPPLER_BLOCK) {
    add_block(first, voxel, page_scale(), sums);
  }
  for (int i = 0; i < 2; ++i) part_sums[2 * gl_LocalInvocationIndex + i] = sums[i];
  barrier();
  if (part > 0 || voxel != int(gl_GlobalInvocationID.x)) return;

  for (int other = 1; other < DOPPLER_PARTS; ++other) {
    for (int i = 0; i < 2; ++i) sums[i] += part_sums[2 * (other * DOPPLER_LANES + gl_LocalInvocationID.x) + i];
  }
  // The square of the scale may be beyond a float.
  float unscale = intBitsToFloat(page_exponent() << 23);
#if MAGNITUDE_ONLY
  float size = max(max(abs(sums[0].x), abs(sums[0].y)), 1e-37);
  precise float mean = length(sums[0].xy / size) * size / float(FRAMES) * unscale * unscale;
  results[first_output + voxel] = mean;
#else
  precise vec4 first_half = sums[0] / float(FRAMES) * unscale * unscale;
  precise vec4 second_half = sums[1] / float(FRAMES) * unscale * unscale;
  results[first_output + voxel] = Correlation(first_half.xy, first_half.zw, second_half.xy, second_half.zw);
#endif
}
