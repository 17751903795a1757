// Gathers channels and undoes a Hadamard code: decoded[channel][line][n] = sum over events of H[event][line] *
// raw[channel][event][n] / order, in float32.
//
// H is a Sylvester matrix (outer) times a base block of order 1, 12 or 20, so this is a fast transform, and memory
// is its only limit. Lanes run along time, WIDTH numbers each, so that loads and stores coalesce. An invocation
// transforms INNER events in registers; larger orders exchange once through shared memory for the OUTER factor.
#pragma optionNV(unroll all)
#include "front_end/raw_numbers.glsl"

#define ORDER (INNER * OUTER)

#if WIDTH == 2
#define Numbers vec2
#else
#define Numbers vec4
#endif

DECODED_BUFFER { Numbers decoded[]; };

#if !ALIGNED
RAW_BUFFER { uint raw[]; };
Numbers load(int index) {
  Numbers numbers;
  // Past the end of a trace, whatever is read is never used; it only has to lie in the buffer.
  int last = raw.length() * (KIND == SampleKind_float32 ? 1 : 2) - 1;
  for (int i = 0; i < WIDTH; ++i) numbers[i] = RAW_NUMBER(min(index + i, last));
  return numbers;
}
#elif KIND == SampleKind_float32
RAW_BUFFER { Numbers raw[]; };
Numbers load(int index) {
  Numbers numbers = raw[uint(index) / WIDTH];
  for (int i = 0; i < WIDTH; ++i) numbers[i] = finite(numbers[i]);
  return numbers;
}
#elif WIDTH == 2
RAW_BUFFER { uint raw[]; };
Numbers load(int index) { return unpack_word(raw[index >> 1]); }
#else
RAW_BUFFER { uvec2 raw[]; };
Numbers load(int index) {
  uvec2 words = raw[index >> 2];
  return vec4(unpack_word(words.x), unpack_word(words.y));
}
#endif

// The masks hold the squares modulo 11 and 19. See core/model/hadamard.cpp.
#if BASE == 12
#define IS_PLUS(event, line) ((0x23a >> ((line - event + 11) % 11) & 1) == 1)
#else
#define IS_PLUS(event, line) ((0x30af2 >> ((40 - event - line) % 19) & 1) == 1)
#endif

// Butterflies over the `count` values from `first`, between blocks of `block`. Compilers unroll only counted loops.
#define LOG2(n) (int(n > 1) + int(n > 2) + int(n > 4) + int(n > 8) + int(n > 16) + int(n > 32))
#define SYLVESTER(values, first, count, block)               \
  for (int stage = 0; stage < LOG2(count / block); ++stage) { \
    for (int k = 0; k < count / 2; ++k) {                    \
      int span = block << stage;                             \
      int low = first + k / span * 2 * span + k % span;      \
      Numbers difference = values[low] - values[low + span]; \
      values[low] += values[low + span];                     \
      values[low + span] = difference;                       \
    }                                                        \
  }

void main() {
  int lane = int(gl_LocalInvocationID.x);
  int part = int(gl_LocalInvocationID.y);
  int channel = int(gl_WorkGroupID.z * gl_NumWorkGroups.y + gl_WorkGroupID.y);
  int n = int(gl_GlobalInvocationID.x) * WIDTH;
  bool inside = n < NUMBERS;
  int start = starts[first_start + channel] + part * INNER * EVENT_STRIDE + (inside ? n : 0);

  Numbers values[INNER];
  for (int i = 0; i < INNER; ++i) values[i] = WITH_CONTRAST(load, start + i * EVENT_STRIDE, NUMBERS);

#if BASE > 1
  for (int first = 0; first < INNER; first += BASE) {
    Numbers sums[BASE];
    for (int line = 0; line < BASE; ++line) {
      sums[line] = values[first];
      for (int event = 1; event < BASE; ++event) {
        sums[line] += line == 0 || IS_PLUS(event, line) ? values[first + event] : -values[first + event];
      }
    }
    for (int line = 0; line < BASE; ++line) values[first + line] = sums[line];
  }
#endif
  SYLVESTER(values, 0, INNER, BASE)

  int output_start = channel * ORDER * (OUTPUT_STRIDE / WIDTH) + n / WIDTH;
#if !EXCHANGE
  if (!inside) return;
  for (int i = 0; i < INNER; ++i) decoded[output_start + i * (OUTPUT_STRIDE / WIDTH)] = values[i] * (1.0 / ORDER);
#else
  // One component at a time, which keeps shared memory small and the lanes many.
  const int COLUMNS = (INNER + OUTER - 1) / OUTER;
  Numbers columns[COLUMNS * OUTER];
  for (int component = 0; component < WIDTH; ++component) {
    if (component > 0) barrier();
    for (int i = 0; i < INNER; ++i) exchanged[(part * INNER + i) * LANES + lane] = values[i][component];
    barrier();
    for (int c = 0; c < COLUMNS; ++c) {
      int column = min(c * OUTER + part, INNER - 1);
      for (int i = 0; i < OUTER; ++i) columns[c * OUTER + i][component] = exchanged[(i * INNER + column) * LANES + lane];
    }
  }
  for (int c = 0; c < COLUMNS; ++c) {
    SYLVESTER(columns, c * OUTER, OUTER, 1)
    int column = c * OUTER + part;
    if (inside && column < INNER) {
      for (int i = 0; i < OUTER; ++i) {
        decoded[output_start + (i * INNER + column) * (OUTPUT_STRIDE / WIDTH)] = columns[c * OUTER + i] * (1.0 / ORDER);
      }
    }
  }
#endif
}
