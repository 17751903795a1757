// Gathers traces, demodulates them (see Filter in core/model/filter.hpp), weights them and writes the layout of
// packed_traces.glsl, all in one pass.
//
// A workgroup takes a stretch of one row. An invocation filters RUN adjacent outputs, so each sample that it takes
// from shared memory serves RUN taps. Filters too long for shared memory read the buffer directly.
#include "complex.glsl"
#include "packed_traces.glsl"
#include "raw_numbers.glsl"
#include "scale.glsl"

#if TRACE_WORDS == 2
TRACES_BUFFER { uvec2 traces[]; };
#else
TRACES_BUFFER { uvec4 traces[]; };
#endif

// Polynomials need neighbours, so workgroups overlap by four outputs.
#define GROUP_ENTRIES (LANES * RUN - 4)
// The input of one invocation's run is a line of shared memory, padded against bank conflicts.
#define LINE (RUN * DECIMATION)
#define LINES (LANES + TAPS / LINE)

#if COMPONENTS == 1
#define Sample float
Sample raw_sample(int index) { return RAW_NUMBER(index); }
vec2 add_product(vec2 sum, vec2 tap, Sample value) { return sum + tap * value; }
#else
#define Sample vec2
Sample raw_sample(int index) { return vec2(RAW_NUMBER(index), RAW_NUMBER(index + 1)); }
vec2 add_product(vec2 sum, vec2 tap, Sample value) { return sum + tap * value.x + vec2(-tap.y, tap.x) * value.y; }
#endif

Sample load(int start, int n) {
  int index = start + clamp(n, 0, SAMPLES - 1) * COMPONENTS;
  return WITH_CONTRAST(raw_sample, index, SAMPLES * COMPONENTS);
}

int lane = int(gl_LocalInvocationID.x);
int trace = int(gl_LocalInvocationID.y);

#if STAGED
int staging_index(int line, int column) { return (trace * COMPONENTS * LINES + line) * (LINE + 1) + column; }

void stage(int start, int first_sample) {
  for (int step = 0; step < (LINES * LINE + LANES - 1) / LANES; ++step) {
    int i = min(step * LANES + lane, LINES * LINE - 1);
    vec2 value = vec2(load(start, first_sample + i));
    for (int c = 0; c < COMPONENTS; ++c) staging[staging_index(c * LINES + i / LINE, i % LINE)] = value[c];
  }
  barrier();
}

void filter_run(int start, int first_sample, out vec2 sums[RUN]) {
  stage(start, first_sample);
  for (int k = 0; k < RUN; ++k) sums[k] = vec2(0.0);
  for (int line = 0; line < TAPS / LINE; ++line) {
    Sample values[2 * LINE - DECIMATION];
    for (int i = 0; i < 2 * LINE - DECIMATION; ++i) {
      int index = staging_index(lane + line + i / LINE, i % LINE);
#if COMPONENTS == 1
      values[i] = staging[index];
#else
      values[i] = vec2(staging[index], staging[index + LINES * (LINE + 1)]);
#endif
    }
    for (int i = 0; i < LINE; ++i) {
      vec2 tap = coefficients[line * LINE + i];
      for (int k = 0; k < RUN; ++k) sums[k] = add_product(sums[k], tap, values[i + k * DECIMATION]);
    }
  }
}
#define OUTPUT_OF(k) (lane * RUN + (k))
#else
#define OUTPUT_OF(k) (lane + (k) * LANES)
void filter_run(int start, int first_sample, out vec2 sums[RUN]) {
  for (int k = 0; k < RUN; ++k) sums[k] = vec2(0.0);
  for (int i = 0; i < TAPS; ++i) {
    for (int k = 0; k < RUN; ++k) {
      sums[k] = add_product(sums[k], coefficients[i], load(start, first_sample + OUTPUT_OF(k) * DECIMATION + i));
    }
  }
}
#endif

int filtered_index(int which, int m) { return which * LANES * (RUN + 1) + m + m / RUN; }

// The polynomial between outputs n and n + 1, of which y holds n - 1 to n + 2.
void fit(int n, vec2 y[4], out vec2 polynomial[COEFFICIENTS]) {
#if INTERPOLATION == Interpolation_nearest
  polynomial[0] = n >= 0 && n < OUTPUTS ? y[1] : vec2(0.0);
  polynomial[1] = n >= 0 && n < OUTPUTS - 1 ? y[2] : vec2(0.0);
#elif INTERPOLATION == Interpolation_linear
  float valid = n >= 0 && n < OUTPUTS - 1 ? 1.0 : 0.0;
  polynomial[0] = valid * 0.5 * (y[1] + y[2]);
  polynomial[1] = valid * (y[2] - y[1]);
#else
  float valid = n >= 1 && n < OUTPUTS - 2 ? 1.0 : 0.0;  // Catmull-Rom
  polynomial[0] = valid * (0.5625 * (y[1] + y[2]) - 0.0625 * (y[0] + y[3]));
  polynomial[1] = valid * (1.375 * (y[2] - y[1]) - 0.125 * (y[3] - y[0]));
  polynomial[2] = valid * 0.25 * (y[0] + y[3] - y[1] - y[2]);
  polynomial[3] = valid * (0.5 * (y[3] - y[0]) - 1.5 * (y[2] - y[1]));
#endif
}

void store(int index, vec2 p[COEFFICIENTS]) {
#if TRACE_WORDS == 2
  traces[index] = uvec2(packHalf2x16(p[0]), packHalf2x16(p[1]));
#elif HALF_STORAGE
  traces[index] = uvec4(packHalf2x16(p[0]), packHalf2x16(p[1]), packHalf2x16(p[2]), packHalf2x16(p[3]));
#else
  for (int i = 0; i < COEFFICIENTS / 2; ++i) {
    traces[index * (COEFFICIENTS / 2) + i] = floatBitsToUint(vec4(p[2 * i], p[2 * i + 1]));
  }
#endif
}

void main() {
  int row = first_row + int(gl_WorkGroupID.y);
  int first_entry = int(gl_WorkGroupID.x) * GROUP_ENTRIES;
  int first_output = first_entry - 2;
  TraceRow source = rows[first_source + row * INTERLEAVE + trace];

  vec2 sums[RUN];
  filter_run(max(source.start, 0), first_output * DECIMATION - LEAD, sums);
  float factor = source.weight * power_of_two(scale_exponent());
  for (int k = 0; k < RUN; ++k) {
    vec2 rotation = rotations[clamp(first_output + OUTPUT_OF(k), 0, OUTPUTS - 1)];
    filtered[filtered_index(trace, OUTPUT_OF(k))] = source.start < 0 ? vec2(0.0) : complex_product(sums[k] * factor, rotation);
  }
  barrier();

  for (int k = 0; k < RUN; ++k) {
    int i = k * LANES * INTERLEAVE + int(gl_LocalInvocationIndex);
    int entry = i / INTERLEAVE;
    if (entry < GROUP_ENTRIES && first_entry + entry < ROW_ENTRIES) {
      vec2 y[4];
      for (int j = 0; j < 4; ++j) y[j] = filtered[filtered_index(i % INTERLEAVE, entry + j)];
      vec2 polynomial[COEFFICIENTS];
      fit(first_entry + entry - 1, y, polynomial);
      store((row * ROW_ENTRIES + first_entry) * INTERLEAVE + i, polynomial);
    }
  }
}
