// Gathers traces, demodulates them (see Filter in core/model/filter.hpp), weights and mutes them and writes the
// layout of packed_traces.glsl, all in one pass.
//
// A workgroup takes a stretch of one row. An invocation filters RUN adjacent outputs, so each sample that it takes
// from shared memory serves RUN taps. Filters too long for shared memory read the buffer directly.
#pragma optionNV(unroll all)
#include "complex.glsl"
#include "packed_traces.glsl"
#include "front_end/raw_numbers.glsl"
#include "scale.glsl"

#if PLAIN
TRACES_BUFFER { vec2 traces[]; };
#elif SINGLE && HALF_STORAGE
TRACES_BUFFER { uint traces[]; };
#elif SINGLE || TRACE_WORDS == 2
TRACES_BUFFER { uvec2 traces[]; };
#else
TRACES_BUFFER { uvec4 traces[]; };
#endif

// Polynomials need neighbours, so workgroups overlap by four outputs.
#define GROUP_ENTRIES (LANES * RUN - 4)
// An invocation's input is a line of `tile`, and later so is its output. LINE_STRIDE is odd, against bank conflicts.
#define LINE (RUN * DECIMATION)
// So is one more line for each of many interleaved traces.
#define LINES (LANES + STAGED * TAPS / LINE + INTERLEAVE / 8)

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

// Where item `i` of a trace lies in `tile`, with `length` items to a line.
uint in_tile(uint trace, uint i, uint length) { return (trace * LINES + i / length) * LINE_STRIDE + i % length; }

uint lane = gl_LocalInvocationID.x;

#if STAGED
// An item of `tile` is one complex sample or two real ones.
#define LINE_ITEMS (LINE * COMPONENTS / 2)

#if ALIGNED && KIND == SampleKind_float32
vec2 raw_item(int index) {
  vec2 numbers = uintBitsToFloat(raw_pairs[index]);
  return vec2(finite(numbers.x), finite(numbers.y));
}
#elif ALIGNED
vec2 raw_item(int index) { return unpack_word(raw[index]); }
#endif

vec2 load_item(int start, int item) {
#if ALIGNED
  const int ITEMS = SAMPLES * COMPONENTS / 2;
  vec2 numbers = WITH_CONTRAST(raw_item, (start >> 1) + clamp(item, 0, ITEMS - 1), ITEMS);
  return COMPONENTS == 2 ? numbers : vec2(item >= ITEMS ? numbers.y : numbers.x, item < 0 ? numbers.x : numbers.y);
#else
  return vec2(load(start, 2 * item), load(start, 2 * item + 1));
#endif
}

// In quadrature, half of each tap is zero, so a load from shared memory holds twice as many.
#define TAPS_A_LOAD (2 + 2 * QUADRATURE)
vec4 taps_from(uint i) {
#if QUADRATURE
  return vec4(coefficients[i].x, coefficients[i + 1u].y, coefficients[i + 2u].x, coefficients[i + 3u].y);
#else
  return vec4(coefficients[i], coefficients[i + 1u]);
#endif
}

void stage(int start, int first_sample) {
  const uint ITEMS = LINES * LINE_ITEMS;
  const uint AT_ONCE = min((ITEMS + LANES - 1u) / LANES, 12u);
  for (uint done = 0u; done < ITEMS; done += AT_ONCE * LANES) {
    uint first = done + lane;
    vec2 items[AT_ONCE];
    for (uint k = 0u; k < AT_ONCE; ++k) items[k] = load_item(start, first_sample * COMPONENTS / 2 + int(first + k * LANES));
    for (uint k = 0u; k < AT_ONCE; ++k) {
      if (first + k * LANES < ITEMS) tile[in_tile(gl_LocalInvocationID.y, first + k * LANES, LINE_ITEMS)] = items[k];
    }
  }
  for (uint i = gl_LocalInvocationIndex; i < TAPS / TAPS_A_LOAD; i += LANES * INTERLEAVE) {
    staged_taps[i] = taps_from(i * TAPS_A_LOAD);
  }
  barrier();
}

#define OUTPUT_OF(k) (lane * RUN + (k))
void filter_run(int start, int first_sample, out vec2 sums[RUN]) {
  stage(start, first_sample);
  for (int k = 0; k < RUN; ++k) sums[k] = vec2(0.0);
  for (uint line = 0u; line * LINE < tap_count; ++line) {
    uint first_item = (gl_LocalInvocationID.y * LINES + lane + line) * LINE_STRIDE;
    Sample values[2 * LINE];
    for (int i = 0; i < 2 * LINE_ITEMS; ++i) {
      vec2 item = tile[first_item + i / LINE_ITEMS * LINE_STRIDE + i % LINE_ITEMS];
#if COMPONENTS == 1
      values[2 * i] = item.x;
      values[2 * i + 1] = item.y;
#else
      values[i] = item;
#endif
    }
    for (int i = 0; i < LINE; i += TAPS_A_LOAD) {
      vec4 taps = staged_taps[line * (LINE / TAPS_A_LOAD) + i / TAPS_A_LOAD];
      for (int k = 0; k < RUN; ++k) {
        int n = i + k * DECIMATION;
#if QUADRATURE
        sums[k] += taps.xy * vec2(values[n], values[n + 1]);
        sums[k] += taps.zw * vec2(values[n + 2], values[n + 3]);
#else
        sums[k] = add_product(add_product(sums[k], taps.xy, values[n]), taps.zw, values[n + 1]);
#endif
      }
    }
  }
  barrier();
}
#else
#define OUTPUT_OF(k) (lane + (k) * LANES)
void filter_run(int start, int first_sample, out vec2 sums[RUN]) {
  for (int k = 0; k < RUN; ++k) sums[k] = vec2(0.0);
  for (int i = 0; i < tap_count; ++i) {
    for (int k = 0; k < RUN; ++k) {
      sums[k] = add_product(sums[k], coefficients[i], load(start, first_sample + int(OUTPUT_OF(k)) * DECIMATION + i));
    }
  }
}
#endif

#if PLAIN
void main() {
  int row = first_row + int(gl_WorkGroupID.y);
  int first_own = int(gl_WorkGroupID.x) * GROUP_ENTRIES;
  vec2 sums[RUN];
  filter_run(rows[first_source + row].start, (first_own - 2) * DECIMATION - LEAD, sums);
  for (int k = 0; k < RUN; ++k) {
    int n = first_own - 2 + int(OUTPUT_OF(k));
    if (n >= first_own && n < min(first_own + GROUP_ENTRIES, OUTPUTS)) {
      traces[row * OUTPUTS + n] = complex_product(sums[k], rotations[n + 2]);
    }
  }
}
#else
// The polynomial between outputs n and n + 1, or else output n + 1 alone. y holds those from n - 1 on.
#define NEIGHBOURS (4 + SINGLE)
void fit(int n, vec2 y[NEIGHBOURS], out vec2 polynomial[COEFFICIENTS]) {
#if SINGLE
  for (int j = 0; j < NEIGHBOURS; ++j) y[j] = uint(n - 1 + j) < OUTPUTS ? y[j] : vec2(0.0);
  vec2 gained = sharpening.x * (2.0 * y[2] - y[1] - y[3]) + sharpening.y * (2.0 * y[2] - y[0] - y[4]);
  polynomial[0] = n + 1 < OUTPUTS ? y[2] + gained : vec2(0.0);
#elif INTERPOLATION == Interpolation_nearest
  polynomial[0] = n >= 0 && n < OUTPUTS ? y[1] : vec2(0.0);
  polynomial[1] = n >= 0 && n < OUTPUTS - 1 ? y[2] : vec2(0.0);
#elif INTERPOLATION == Interpolation_linear
  float valid = uint(n) < OUTPUTS - 1u ? 1.0 : 0.0;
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
#if SINGLE && HALF_STORAGE
  traces[index] = packHalf2x16(p[0]);
#elif SINGLE
  traces[index] = floatBitsToUint(p[0]);
#elif TRACE_WORDS == 2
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
  TraceRow source = rows[first_source + row * INTERLEAVE + int(gl_LocalInvocationID.y)];
  uint peak = peaks[uint(max(source.start, 0)) / frame_numbers];

  vec2 sums[RUN];
  filter_run(max(source.start, 0), first_output * DECIMATION - LEAD, sums);
  // One load, and a turn from each output to the next: adjacent lanes' loads of a run would not coalesce.
  vec2 factor = complex_product(rotations[min(uint(first_entry) + OUTPUT_OF(0), OUTPUTS + 1u)], source.weight) *
                power_of_two(scale_exponent(peak));
  for (int k = 0; k < RUN; ++k) {
#if MUTES
    sums[k] *= smoothstep(0.0, 1.0, (float(first_output + int(OUTPUT_OF(k))) - source.mute_end) * mute_slope);
#endif
    tile[in_tile(gl_LocalInvocationID.y, OUTPUT_OF(k), RUN)] =
        source.start < 0 ? vec2(0.0) : complex_product(sums[k], factor);
    factor = complex_product(factor, rotation_step);
  }
  barrier();

  // From here on adjacent invocations take adjacent values of the row, so that their stores coalesce.
  uint trace = gl_LocalInvocationIndex % INTERLEAVE;
  uint own_entry = gl_LocalInvocationIndex / INTERLEAVE;
  int entries = min(GROUP_ENTRIES, ROW_ENTRIES - first_entry);
  int own_index = (row * ROW_ENTRIES + first_entry) * INTERLEAVE + int(gl_LocalInvocationIndex);
  for (int k = 0; k < RUN; ++k) {
    int entry = int(own_entry) + k * LANES;
    if (entry < entries) {
      vec2 y[NEIGHBOURS];
      for (uint j = 0u; j < NEIGHBOURS; ++j) y[j] = tile[in_tile(trace, own_entry + j, RUN) + k * (LANES / RUN) * LINE_STRIDE];
      vec2 polynomial[COEFFICIENTS];
      fit(first_entry + entry - 1, y, polynomial);
#if WITH_CARRIER
      vec2 carrier = phasor(cycles_per_entry * float(first_entry + entry));
      for (int i = 0; i < COEFFICIENTS; ++i) polynomial[i] = complex_product(polynomial[i], carrier);
#endif
      store(own_index + k * LANES * INTERLEAVE, polynomial);
    }
  }
}
#endif
