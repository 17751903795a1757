// The adjoint of front_end/pack.comp: of the weights, the mute, the mixing, the decimation and the filter. An invocation
// gathers one sample of a decoded trace from the rows that read that trace. `traces` is [channel][event][sample].
//
// The filter holds a trace at its end values, so the first and the last sample get all the taps that lie beyond them.
#include "complex.glsl"

void main() {
  int n = int(gl_GlobalInvocationID.x);
  int trace = first_trace + int(gl_WorkGroupID.y);
  if (n >= samples) return;
  int table = n == 0 ? tap_count : n == samples - 1 ? 2 * tap_count : 0;
  int first = max(n + lead - tap_count + decimation, 0) / decimation;
  int last = min((n + lead) / decimation, outputs - 1);
  int first_reader = first_readers[trace];
  int end_reader = first_readers[trace + 1];

  vec2 conjugate = vec2(0.0);
  for (int r = first_reader; r < end_reader; ++r) {
    SpreadRow reader = readers[r];
    vec2 sum = vec2(0.0);
    for (int m = first; m <= last; ++m) {
      float gain = mute_slope > 0.0 ? smoothstep(0.0, 1.0, (float(m) - reader.mute_end) * mute_slope) : 1.0;
      vec2 factor = complex_product(taps[table + n + lead - m * decimation], rotations[m]);
      sum += complex_product(factor, rows[reader.row * outputs + m] * vec2(gain, -gain));
    }
    conjugate += complex_product(sum, reader.weight);
  }
#if COMPLEX_OUTPUT
  traces[2 * (trace * samples + n)] = conjugate.x;
  traces[2 * (trace * samples + n) + 1] = -conjugate.y;
#else
  traces[trace * samples + n] = conjugate.x;
#endif
}
