// The numbers of a raw frame as floats. A complex sample is two numbers.

// NaN and infinity would spread over the whole image, so they count as 0. The peak pass reports them.
float finite(float number) { return (floatBitsToUint(number) & 0x7f800000u) == 0x7f800000u ? 0.0 : number; }

// The two 16-bit numbers of a word.
vec2 unpack_word(uint word) {
#if KIND == SampleKind_int16
  return vec2(bitfieldExtract(int(word), 0, 16), int(word) >> 16);
#else
  vec2 numbers = unpackHalf2x16(word);
  return vec2(finite(numbers.x), finite(numbers.y));
#endif
}

// For a buffer `raw` of uint.
#if KIND == SampleKind_float32
#define RAW_NUMBER(index) finite(uintBitsToFloat(raw[index]))
#else
#define RAW_NUMBER(index) unpack_word(raw[(index) >> 1] >> (((index) & 1) << 4)).x
#endif

// With A1S2, an event is the first of three firings less the other two; with A2, the sum of two.
#if CONTRAST == Contrast_a1s2
#define WITH_CONTRAST(load, index, firing) (load(index) - load((index) + (firing)) - load((index) + 2 * (firing)))
#elif CONTRAST == Contrast_a2
#define WITH_CONTRAST(load, index, firing) (load(index) + load((index) + (firing)))
#else
#define WITH_CONTRAST(load, index, firing) load(index)
#endif
