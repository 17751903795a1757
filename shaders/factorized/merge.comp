// Aligns a parent's windows on the centre of a smaller box, and sums them along one index into fewer.
//
// An invocation makes RUN adjacent samples of every merged trace that has one value of the other indices. The traces
// stream past it: each is delayed by a short filter, turned by the carrier, and added to the MERGE_BAND sums that it is
// near. The oldest sum is stored when no later trace reaches it. The boxes of one parent have adjacent invocations,
// since they read nearly the same samples.
//
// Loads return in order, so AHEAD traces are on their way at all times, and the tables are in shared memory.
#pragma optionNV(unroll all)
#define RUN MERGE_RUN
#define LOAD_SAMPLES MERGE_LOAD
#include "complex.glsl"
#include "factorized/jobs.glsl"
#include "factorized/windows.glsl"
#include "generated/front_end.glsl"

#if HALF_ARITHMETIC
#define SHORT_IN(row, i) unpackFloat2x16(row[(i) / 8][(i) / 2 % 4])[(i) % 2]
#else
#define SHORT_IN(row, i) uintBitsToFloat(row[(i) / 4][(i) % 4])
#endif
#define LOADS ((RUN + TAPS - 1) / LOAD_SAMPLES)
#define STORE_SAMPLES (2 + 2 * HALF_STORAGE)

// Loads stay aligned, so the taps take up to LOAD_SAMPLES of the delay.
const int STEPS = TAP_STEPS * LOAD_SAMPLES;

// Where the next trace to be fetched is.
struct Reader {
  uint trace;
  uint last_trace;
  uint trace_step;
  uint delay_entry;
  int last_start;      // In loads. A trace's reads stay within the zeros about it.
  float common_delay;  // Of the other indices.
  float first_step;
} reader;

// Of the traces that are on their way.
Words samples[AHEAD * LOADS];
int tap_row[AHEAD];
float trace_delays[AHEAD];
float later_delays[AHEAD];

// Past the last trace, it fetches that again.
void fetch(int slot) {
  trace_delays[slot] = reader.common_delay + later_delays[slot];
  later_delays[slot] = READ(float, delays, reader.delay_entry, AHEAD + slot);
  int steps = int(floor(fma(trace_delays[slot], TAP_STEPS, reader.first_step)));
  int start = clamp(steps >> findLSB(STEPS), -TRACE_MARGIN / LOAD_SAMPLES, reader.last_start);
  tap_row[slot] = (steps & (STEPS - 1)) * TAP_LOADS;
  if (trace_delays[slot] < UNHEARD) {
    for (int i = 0; i < LOADS; ++i) samples[slot * LOADS + i] = load_words(reader.trace + uint(start) * LOAD_STRIDE, i);
  }
  reader.trace = min(reader.trace + reader.trace_step, reader.last_trace);
  if (slot + 1 == AHEAD) reader.delay_entry += AHEAD * STRIDE(1);
}

Short2 fetched(int slot, int n) { return sample_in(samples[slot * LOADS + n / LOAD_SAMPLES], n % LOAD_SAMPLES); }

Pair aligned[RUN];

void align(int slot) {
  for (int n = 0; n < RUN; ++n) aligned[n] = Pair(0);
  if (trace_delays[slot] < UNHEARD) {
    uvec4 row[TAP_LOADS];
    for (int i = 0; i < TAP_LOADS; ++i) row[i] = tap_table[tap_row[slot] + i];
    Factor factor = as_factor(carrier(trace_delays[slot]));
    for (int n = 0; n < RUN; ++n) {
      Short2 sum = fetched(slot, n) * SHORT_IN(row, 0);
      for (int tap = 1; tap < TAPS; ++tap) sum = fetched(slot, n + tap) * SHORT_IN(row, tap) + sum;
      aligned[n] = add_product(Pair(0), sum, factor);
    }
  }
}

Pair sums[MERGE_BAND * RUN];
bool is_last;
uint stored;
uint stored_step;

void store(int sum) {
  for (int i = 0; i < RUN / STORE_SAMPLES; ++i) {
    int n = sum * RUN + i * STORE_SAMPLES;
#if HALF_STORAGE
    uvec4 words;
    for (int k = 0; k < 4; ++k) words[k] = halves_of(sums[n + k]);
#else
    uvec4 words = floatBitsToUint(vec4(sums[n], sums[n + 1]));
#endif
    if (is_last) finished[stored + i] = words; else merged[stored + i] = words;
  }
  stored += stored_step;
}

// The last of a row of weights says whether the oldest sum is complete.
void add_aligned(int trace) {
  uvec4 row[WEIGHT_LOADS];
  for (int i = 0; i < WEIGHT_LOADS; ++i) row[i] = weights[trace * WEIGHT_LOADS + i];
  if (row[WEIGHT_LOADS - 1].w != 0u) {
    store(0);
    for (int i = 0; i < MERGE_BAND * RUN; ++i) {
      Pair kept = i + RUN < MERGE_BAND * RUN ? sums[(i + RUN) % (MERGE_BAND * RUN)] : Pair(0);
      sums[i] = to_pair(from_pair(aligned[i % RUN]) * SHORT_IN(row, i / RUN) + from_pair(kept));
    }
  } else {
    for (int i = 0; i < MERGE_BAND * RUN; ++i) {
      sums[i] = to_pair(from_pair(aligned[i % RUN]) * SHORT_IN(row, i / RUN) + from_pair(sums[i]));
    }
  }
}

void main() {
  uint number;
  MergeJob job = jobs[find_job(number)];
  int lane = int(gl_LocalInvocationID.x);
  for (int i = 0; i < STEPS * TAP_LOADS; i += LANES) tap_table[i + lane] = tap_rows[i + lane];
  for (int i = lane; i < job.inputs * WEIGHT_LOADS; i += LANES) {
    weights[i] = weight_rows[job.first_weight * WEIGHT_LOADS + i];
  }
  barrier();

  int run = take(number, job.runs);
  ivec3 sibling = take(number, job.siblings);
  ivec3 other = take(number, job.others);
  ivec3 parent = take(number, job.parents);
  ivec3 index = parent * job.siblings + sibling - job.skipped;
  if (number >= uint(job.frames) || any(greaterThanEqual(uvec3(index), uvec3(job.boxes)))) return;
  int frame = int(number);
  int box = number_of(index, job.boxes);

  is_last = job.is_last != 0;
  stored = uint(offset_of(ivec3(1, box, frame), job.output_boxes) + offset_of(other, job.output_strides.xyz) + run * RUN) /
           STORE_SAMPLES;
  stored_step = uint(job.output_strides.w) / STORE_SAMPLES;
  for (int i = 0; i < MERGE_BAND * RUN; ++i) sums[i] = Pair(0);

  int table = job.delays.x + box * job.delays.y;
  int of_transmit = table + other.z;
  int of_receiver = table + job.delays.z + other.x * job.receiver_strides.x + other.y * job.receiver_strides.y;
  reader.delay_entry = uint(job.merges_receivers != 0 ? of_receiver : of_transmit) * STRIDE(1);
  reader.common_delay = READ(float, delays, uint(job.merges_receivers != 0 ? of_transmit : of_receiver) * STRIDE(1), 0);
  reader.trace = uint(offset_of(ivec3(1, number_of(parent, job.parents), frame), job.input_boxes) +
                      offset_of(other, job.input_strides.xyz)) / LOAD_SAMPLES * LOAD_STRIDE;
  reader.trace_step = uint(job.input_strides.w) / LOAD_SAMPLES * LOAD_STRIDE;
  reader.last_trace = reader.trace + uint(job.inputs - 1) * reader.trace_step;
  reader.last_start = job.last_start / LOAD_SAMPLES;
  reader.first_step = (job.offset + float(run * RUN)) * TAP_STEPS + 0.5 * (STEPS + 1);
  for (int slot = 0; slot < AHEAD; ++slot) later_delays[slot] = READ(float, delays, reader.delay_entry, slot);
  if (reader.common_delay >= UNHEARD) {
    for (int k = 0; k < job.outputs; ++k) store(0);
    return;
  }

  for (int slot = 0; slot < AHEAD; ++slot) fetch(slot);
  // A plainly counted loop would be unrolled, at the cost of registers.
  int n = 0;
  do {
    for (int slot = 0; slot < AHEAD; ++slot) {
      if (slot == 0 || n + slot < job.inputs) {
        align(slot);
        fetch(slot);
        add_aligned(n + slot);
      }
    }
    n = min(n + AHEAD, job.inputs);
  } while (n != job.inputs);
  for (int k = 0; k < MERGE_BAND; ++k) {
    if (k < job.outputs) store(k);
  }
}
