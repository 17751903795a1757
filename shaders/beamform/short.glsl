// Arithmetic on terms. With HALF_ARITHMETIC, `Short` values are half floats, so that one instruction does both parts
// of a complex number. Otherwise they are floats.

#if HALF_ARITHMETIC
#define Short float16_t
#define Short2 f16vec2
#define unpack_short unpackFloat2x16
// Held as a word, or the compiler splits the halves between registers.
#define Pair uint
#define to_pair packFloat2x16
#define from_pair unpackFloat2x16
#define shorten packHalf2x16
#define halves_of uint
#else
#define Short float
#define Short2 vec2
#define unpack_short unpackHalf2x16
#define Pair vec2
#define to_pair vec2
#define from_pair vec2
#define shorten vec2
#define halves_of packHalf2x16
#endif

// The phase that demodulation took out, over `count` times `path`.
vec2 carrier(float count, float path) {
#if HALF_ARITHMETIC
  float angle = count * (path * radians_per_unit);  // This hardware drops whole cycles itself.
  return vec2(cos(angle), sin(angle));
#else
  return phasor(count * (path * cycles_per_unit));
#endif
}

vec2 carrier(float path) { return carrier(path, 1.0); }

// A complex factor, laid out so that adding a product takes two instructions.
struct Factor {
  Pair for_real;
  Pair for_imaginary;
};

Factor as_factor(vec2 value) { return Factor(shorten(value), shorten(vec2(-value.y, value.x))); }

Pair add_product(Pair sum, Short2 value, Factor factor) {
  return to_pair(value.yy * from_pair(factor.for_imaginary) + (value.xx * from_pair(factor.for_real) + from_pair(sum)));
}

vec2 widen(Pair pair) { return vec2(from_pair(pair)); }
