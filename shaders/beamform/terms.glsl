// Reading a term from the packed traces. `Short` values are half floats where the driver has the arithmetic, which
// does a complex number's two parts in one instruction. Their sums go to float32 every FLUSH terms.

#if HALF_ARITHMETIC
#define Short float16_t
#define Short2 f16vec2
#define unpack_short unpackFloat2x16
#else
#define Short float
#define Short2 vec2
#define unpack_short unpackHalf2x16
#endif

#if TRACE_WORDS * INTERLEAVE == 2
TRACES_BUFFER { uvec2 traces[]; };
#else
TRACES_BUFFER { uvec4 traces[]; };
#endif

// Adding 2^23 rounds to an integer and leaves it in the low bits, several times faster than converting.
const float ROUNDER = 8388608.0;
const int ROUNDER_BITS = 0x4b000000;

// The entry of a row that a path falls in, and how far from that entry's middle.
int locate(float path, out float fraction) {
  const float LAST = float(ROW_ENTRIES - 1);
  float position = clamp(path, 0.0, 1.0);
  precise float rounded = fma(position, LAST, ROUNDER);
  precise float whole = ROUNDER - rounded;
  fraction = fma(position, LAST, whole);
  return floatBitsToInt(rounded) - ROUNDER_BITS;
}

Short2 evaluate(Short2 p[COEFFICIENTS], Short fraction) {
#if INTERPOLATION == Interpolation_nearest
  return fraction < Short(0.0) ? p[0] : p[1];
#elif INTERPOLATION == Interpolation_linear
  return p[1] * fraction + p[0];
#else
  return ((p[3] * fraction + p[2]) * fraction + p[1]) * fraction + p[0];
#endif
}

// The interleaved traces at an entry, counted from the start of the buffer.
void read_traces(int entry, Short fraction, out Short2 values[INTERLEAVE]) {
  const int WORDS = TRACE_WORDS * INTERLEAVE;
  uint words[WORDS];
#if TRACE_WORDS * INTERLEAVE == 2
  uvec2 loaded = traces[entry];
  words[0] = loaded.x;
  words[1] = loaded.y;
#else
  for (int i = 0; i < WORDS / 4; ++i) {
    uvec4 loaded = traces[entry * (WORDS / 4) + i];
    for (int j = 0; j < 4; ++j) words[4 * i + j] = loaded[j];
  }
#endif
  for (int trace = 0; trace < INTERLEAVE; ++trace) {
    Short2 p[COEFFICIENTS];
    for (int i = 0; i < COEFFICIENTS; ++i) {
      int at = trace * COEFFICIENTS + i;
#if HALF_STORAGE
      p[i] = unpack_short(words[at]);
#else
      p[i] = uintBitsToFloat(uvec2(words[2 * at], words[2 * at + 1]));
#endif
    }
    values[trace] = evaluate(p, fraction);
  }
}

// The phase that demodulation took out, over a path.
vec2 carrier(float path) {
#if HALF_ARITHMETIC
  float angle = path * (2.0 * PI * cycles_per_unit);  // This hardware drops whole cycles itself.
  return vec2(cos(angle), sin(angle));
#else
  return phasor(path * cycles_per_unit);
#endif
}

// A complex factor, laid out so that adding a product takes two instructions.
struct Factor {
  Short2 for_real;
  Short2 for_imaginary;
};

Factor as_factor(vec2 value) { return Factor(Short2(value), Short2(vec2(-value.y, value.x))); }

Short2 add_product(Short2 sum, Short2 value, Factor factor) {
  return value.yy * factor.for_imaginary + (value.xx * factor.for_real + sum);
}
