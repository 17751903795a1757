// Sums the fourth power of the envelope over each of `runs` interleaved sets of voxels. Only a double has the range.

#if FLOATS_ONLY
SUMS_BUFFER { uvec2 sums[]; };

// The words of the double that is `value` times 2^exponent. Zero, infinity and NaN stay what they are.
uvec2 double_words(float value, int exponent) {
  uint bits = floatBitsToUint(value) & 0x7fffffffu;
  int rebias = bits == 0u ? 0 : (bits >= 0x7f800000u ? 2047 - 255 : 1023 - 127 + exponent);
  return uvec2(bits << 29, (bits >> 3) + uint(rebias << 20));
}

// Floats do, once a power of two has brought the run's peak near 1.
void sum_run(int run) {
  vec2 peak = vec2(0.0);
  for (int voxel = run; voxel < count; voxel += runs) peak = max(peak, abs(voxels[voxel]));
  int exponent = clamp((floatBitsToInt(max(peak.x, peak.y)) >> 23) - 127, -126, 126);
  float sum = 0.0;
  for (int voxel = run; voxel < count; voxel += runs) {
    precise vec2 value = voxels[voxel] * intBitsToFloat((127 - exponent) << 23);
    float intensity = dot(value, value);
    sum += intensity * intensity;
  }
  sums[run] = double_words(sum, 4 * exponent);
}
#else
SUMS_BUFFER { double sums[]; };

void sum_run(int run) {
  double sum = 0.0;
  for (int voxel = run; voxel < count; voxel += runs) {
    dvec2 value = dvec2(voxels[voxel]);
    double intensity = dot(value, value);
    sum += intensity * intensity;
  }
  sums[run] = sum;
}
#endif

void main() {
  int run = int(gl_GlobalInvocationID.x);
  if (run < runs) sum_run(run);
}
