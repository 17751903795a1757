// An ordinary delay-and-sum over a box's virtual elements: one invocation for each voxel and FRAMES frames.
//
// Paths count from the box's centre, whose own are in `delays`. A sample is used by few terms, so the taps are
// polynomials in the delay, where the direct kernels store a polynomial for each sample. Up to BLOCKS blocks of columns
// stay in registers, and a row of terms is those columns with one line and transmit.
//
// The bounds of loops are read before them: llvmpipe loses a value that a loop's test loads, if lanes leave at
// different times.
#pragma optionNV(unroll all)
#define LOAD_SAMPLES 1
#define BEAMFORMER Beamformer_das
int is_first;
int is_last;
#include "generated/front_end.glsl"
#include "complex.glsl"
#include "scale.glsl"
#include "beamform/paths.glsl"
#include "beamform/sums.glsl"
#include "factorized/jobs.glsl"
#include "factorized/windows.glsl"

#define COLUMNS (BLOCKS * COLUMN_BLOCK)

int job_index;
#define job jobs[job_index]

// A term's `place` runs from 0 to 1 over the `span` samples that it may read, so that it is clamped for free.
float span;
// Adding this leaves a position as a fixed-point number in the low bits.
const float FIXER = float(1 << (23 - FRACTION_BITS));
float fixed_start;

// The polynomial of each tap of the first half. Those of the second are their mirror images.
Pair series[TAPS + 1];
uint frame_offsets[FRAMES];
uint column_offsets[COLUMNS];
uint rows[FRAMES];
// A row's terms times the real part of their factors, and times the imaginary part.
Pair with_real[FRAMES];
Pair with_imaginary[FRAMES];
vec2 echoes[FRAMES];

// A column past the last reads the last again.
void start_columns(int first, int count) {
  uint stride = uint(job.input_strides.x);
  for (int i = 0; i < COLUMNS; ++i) {
    column_offsets[i] = uint(min(first + i, count - 1)) * stride - (floatBitsToUint(FIXER) >> FRACTION_BITS);
  }
}

void start_row(int offset) {
  for (int f = 0; f < FRAMES; ++f) {
    rows[f] = (frame_offsets[f] + uint(offset)) * LOAD_STRIDE;
    with_real[f] = with_imaginary[f] = Pair(0);
  }
}

vec2 row_sum(int f) { return widen(with_real[f]) + widen(with_imaginary[f]).yx * vec2(-1.0, 1.0); }

// From -0.5 to 0.5.
Short2 fractions_of(vec2 fixed_points) {
  const uint MASK = (1u << FRACTION_BITS) - 1u;
  uvec2 bits = floatBitsToUint(fixed_points);
#if HALF_ARITHMETIC
  const float SCALE = float(1 << (10 - FRACTION_BITS));
  Short2 from_one = from_pair(bitfieldInsert(bits.x, bits.y, 16, 16) & MASK * 0x10001u | 0x3c003c00u);
  return from_one * Short(SCALE) - Short(SCALE + 0.5);
#else
  return fixed_points - uintBitsToFloat(bits & ~MASK) - 0.5;
#endif
}

// Of `column` and the next, since one instruction makes a tap for both.
void add_terms(int column, vec2 places, Pair first_factor, Pair second_factor) {
  vec2 fixed_points = fma(places, vec2(span), vec2(fixed_start));
  Short2 x = fractions_of(fixed_points);
  Short2 square = x * x;
  Pair taps[TAPS];
  for (int i = 0; i < (TAPS + 1) / 2; ++i) {
    Short2 low = from_pair(series[2 * i]);
    Short2 high = from_pair(series[2 * i + 1]);
    Short2 even = high.xx * square + low.xx;
    Short2 odd = TAPS > 3 ? high.yy * square + low.yy : low.yy;
    taps[i] = to_pair(even + odd * x);
    taps[TAPS - 1 - i] = to_pair(2 * i + 1 < TAPS ? even - odd * x : even);
  }
  for (int j = 0; j < 2; ++j) {
    uint first = column_offsets[column + j] + (floatBitsToUint(fixed_points[j]) >> FRACTION_BITS);
    Short2 factor = from_pair(j == 0 ? first_factor : second_factor);
    for (int f = 0; f < FRAMES; ++f) {
      uint place = first * LOAD_STRIDE + rows[f];
      Short2 value = sample_in(load_words(place, 0), 0) * from_pair(taps[0])[j];
      for (int i = 1; i < TAPS; ++i) value = sample_in(load_words(place, i), 0) * from_pair(taps[i])[j] + value;
      with_real[f] = to_pair(value * factor.xx + from_pair(with_real[f]));
      with_imaginary[f] = to_pair(value * factor.yy + from_pair(with_imaginary[f]));
    }
  }
}

float delay_at(int entry) { return READ(float, delays, uint(entry) * STRIDE(1), 0); }

vec4 block_of_delays(int entry, int block) {
#if HALF_ARITHMETIC
  return READ(vec4, delays, uint(entry) * STRIDE(1), block);
#else
  int first = entry + COLUMN_BLOCK * block;
  return vec4(delays[first], delays[first + 1], delays[first + 2], delays[first + 3]);
#endif
}

#if LATTICE
// As in beamform/lattice.glsl.
#define SPLIT_WINDOW (WINDOW == Window_hann && HALF_STORAGE == 1)

// Lengths are in spans.
void sum_terms(vec3 point, int table, ivec3 counts, float least_delay) {
  float per_span = 1.0 / span;
  vec2 place = vec2(dot(point, lattice_u), dot(point, lattice_v)) * per_span;
  float depth = (dot(point, lattice_normal.xyz) - lattice_normal.w) * per_span;
  float to_radius = radius_factor(depth);
  ivec3 records = job.records;
  ivec3 strides = job.input_strides;
  ivec4 entries = job.delays;
  for (int t = 0; t < (faces(depth) ? counts.z : 0); ++t) {
    float beam = transmit_weight(records.z + t, point);
    float way_there = (transmit_path(records.z + t, point) - delay_at(table + entries.x + t) - least_delay) * per_span;
    for (int first = 0; first < (beam > 0.0 ? counts.x : 0); first += COLUMNS) {
      start_columns(first, counts.x);
      vec2 squares[COLUMNS / 2];
      vec2 radii[COLUMNS / 2];  // Squared.
      Pair column_slopes[COLUMNS / 2];
      Pair column_radii[COLUMNS / 2];  // Times the slopes.
      float nearest[BLOCKS];
      for (int i = 0; i < COLUMNS / 2; ++i) {
        for (int j = 0; j < 2; ++j) {
          int column = first + 2 * i + j;
          float offset = place.x - receivers[records.x + min(column, counts.x - 1)].position.x * per_span;
          squares[i][j] = offset * offset;
          radii[i][j] = column < counts.x ? min(offset * offset * to_radius, 2.0) : 2.0;
        }
        vec2 slopes = vec2(hann_slope(1.0 - radii[i].x), hann_slope(1.0 - radii[i].y));
        column_slopes[i] = shorten(slopes);
        column_radii[i] = shorten(radii[i] * slopes);
        nearest[i / 2] = min(i % 2 == 0 ? 2.0 : nearest[i / 2], min(radii[i].x, radii[i].y));
      }
      // Loads return in order, so those of the geometry come a line early.
      int entry = table + entries.z + first;
      float position = receivers[records.y].position.x;
      vec4 own[BLOCKS];
      for (int block = 0; block < BLOCKS; ++block) own[block] = block_of_delays(entry, block);
      for (int line = 0; line != counts.y; line = min(line + 1, counts.y)) {
        float offset = place.y - position * per_span;
        position = receivers[records.y + line + 1].position.x;
        entry += entries.w;
        float inside = max(1.0 - offset * offset * to_radius, 0.0);
        float line_square = offset * offset + (depth * depth + 1e-20);
        Short2 line_window = from_pair(shorten(vec2(inside, 1.0) * hann_slope(inside)));
        start_row(t * strides.z + line * strides.y);
        for (int block = 0; block < BLOCKS; ++block) {
          if (nearest[block] < inside) {
            for (int i = 2 * block; i < 2 * block + 2; ++i) {
#if SPLIT_WINDOW
              Short2 cosine = line_window.xx * from_pair(column_slopes[i]) - line_window.yy * from_pair(column_radii[i]);
              cosine = clamp(cosine, Short2(0.0), Short2(1.0));
              Short2 weights = cosine * cosine;
#else
              vec2 insides = max(inside - radii[i], 0.0);
              Short2 weights = from_pair(shorten(vec2(window(insides.x), window(insides.y))));
#endif
              float places[2];
              Pair factors[2];
              for (int j = 0; j < 2; ++j) {
                float square = squares[i][j] + line_square;
                float path = fma(square, inversesqrt(square), way_there);
                places[j] = clamp(fma(own[block][i % 2 * 2 + j], -per_span, path), 0.0, 1.0);
                factors[j] = to_pair(from_pair(shorten(carrier(places[j], span))) * weights[j]);
              }
              add_terms(2 * i, vec2(places[0], places[1]), factors[0], factors[1]);
            }
          }
          own[block] = block_of_delays(entry, block);
        }
        for (int f = 0; f < FRAMES; ++f) echoes[f] += beam * row_sum(f);
      }
    }
  }
  for (int f = 0; f < FRAMES; ++f) echoes[f] = complex_product(echoes[f], carrier(least_delay));
}
#else
void sum_terms(vec3 point, int table, ivec3 counts, float least_delay) {
  float per_span = 1.0 / span;
  ivec3 records = job.records;
  int transmit_stride = job.input_strides.z;
  ivec4 entries = job.delays;
  for (int first = 0; first < counts.x; first += COLUMNS) {
    start_columns(first, counts.x);
    vec2 ways_back[COLUMNS / 2];  // In spans.
    Pair factors[COLUMNS];
    bool hears[BLOCKS];
    bool any_hears = false;
    for (int block = 0; block < BLOCKS; ++block) {
      hears[block] = false;
      if (first + block * COLUMN_BLOCK < counts.x) {
        vec4 own = block_of_delays(table + entries.z + first, block);
        for (int i = block * COLUMN_BLOCK; i < (block + 1) * COLUMN_BLOCK; ++i) {
          float weight;
          float delay = receive_path(records.x + first + i, point, weight) - own[i % COLUMN_BLOCK];
          if (first + i >= counts.x) weight = 0.0;
          hears[block] = hears[block] || weight > 0.0;
          factors[i] = shorten(weight * carrier(delay));
          ways_back[i / 2][i % 2] = (delay - least_delay) * per_span;
        }
      }
      any_hears = any_hears || hears[block];
    }
    // Loads return in order, so the geometry comes a transmit early.
    float next_delay = transmit_path(records.z, point) - delay_at(table + entries.x);
    for (int t = 0; t < (any_hears ? counts.z : 0); ++t) {
      float beam = transmit_weight(records.z + t, point);
      float delay = next_delay;
      next_delay = transmit_path(records.z + min(t + 1, counts.z - 1), point) - delay_at(table + entries.x + t + 1);
      if (beam > 0.0) {
        start_row(t * transmit_stride);
        for (int block = 0; block < BLOCKS; ++block) {
          if (hears[block]) {
            for (int i = 2 * block; i < 2 * block + 2; ++i) {
              add_terms(2 * i, clamp(ways_back[i] + delay * per_span, 0.0, 1.0), factors[2 * i], factors[2 * i + 1]);
            }
          }
        }
        vec2 turn = beam * carrier(delay);
        for (int f = 0; f < FRAMES; ++f) echoes[f] += complex_product(row_sum(f), turn);
      }
    }
  }
}
#endif

// A load that misses the cache holds up all that follow it. So the box's voxels first touch every 32 bytes of it, all at
// once. This gives 0, which a compiler cannot know.
float touch_box(int table, int voxel) {
  const int STEP = 4 + 4 * HALF_STORAGE;
  const int LOADS = FRAMES == 1 ? 8 : 4;
  int stride = STEP * job.size.x * job.size.y * job.size.z;
  int samples = job.input_boxes.y;
  uint touched = floatBitsToUint(delay_at(table + job.delays.x + min(8 * voxel, job.delays.y)));
  for (int first = STEP * voxel; first < samples; first += LOADS * stride) {
    for (int f = 0; f < FRAMES; ++f) {
      for (int i = 0; i < LOADS; ++i) {
        uint place = frame_offsets[f] + TRACE_MARGIN + uint(min(first + i * stride, samples - 1));
        touched |= uvec2(load_words(place * LOAD_STRIDE, 0)).x;
      }
    }
  }
  return uintBitsToFloat(touched & uint(job_count >> 31));
}

void main() {
#if RESERVE > 0
  // Never. Unused shared memory makes NVIDIA's compiler spend registers; see docs/performance.md.
  if (job_count < 0) {
    reserved[gl_LocalInvocationIndex] = cycles_per_unit;
    voxels[0].x = reserved[first_job];
  }
#endif
  uint number;
  job_index = find_job(number);
  ivec3 bits = findMSB(job.size);
  int voxel_of_box = int(number) & ((1 << (bits.x + bits.y + bits.z)) - 1);
  ivec3 within = (ivec3(voxel_of_box) >> ivec3(0, bits.x, bits.x + bits.y)) & (job.size - 1);
  number >>= bits.x + bits.y + bits.z;
  ivec3 box_index = take(number, job.boxes);
  ivec3 index = job.corner + box_index * job.size + within;
  int frame = int(number) * FRAMES;
  if (frame >= job.frames || any(lessThan(index, job.first)) || any(greaterThanEqual(index, job.end))) return;
  int box = number_of(box_index, job.boxes);
  int table = box * job.delays.y;
  int voxel = number_of(index - region_first, region_counts) - first_voxel;

  // Rows start a margin early, so that no position is negative. That of a term's first tap is rounded down.
  span = job.highest - job.lowest;
  fixed_start = job.lowest + (TRACE_MARGIN + 0.5) + FIXER;
  for (int i = 0; i < (TAPS + 1) / 2; ++i) {
    series[2 * i] = shorten(tap_series[i].xy);
    series[2 * i + 1] = shorten(tap_series[i].zw);
  }
  for (int f = 0; f < FRAMES; ++f) {
    frame_offsets[f] = uint(offset_of(ivec3(1, box, min(frame + f, job.frames - 1)), job.input_boxes) - TRACE_MARGIN);
    echoes[f] = vec2(0.0);
  }
#if TOUCHES
  echoes[0].x = touch_box(table, voxel_of_box);
#endif
  sum_terms(grid_origin + index.x * grid_step_x + index.y * grid_step_y + index.z * grid_step_z, table, job.counts,
            job.lowest - job.offset);

  is_first = job.is_first;
  is_last = job.is_last;
  for (int f = 0; f < FRAMES; ++f) {
    if (frame + f < job.frames) store(echoes[f] * job.gain, voxel, job.first_frame + frame + f);
  }
}
