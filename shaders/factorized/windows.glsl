// Windows are short runs of complex samples, and those of the first merge are the whole traces. The layout is
// [frame][box][transmit][line][column][sample]. As in beamform/terms.glsl, half arithmetic reads through pointers.
#include "beamform/short.glsl"

#define LOAD_WORDS (LOAD_SAMPLES * (2 - HALF_STORAGE))
#if LOAD_WORDS == 1
#define Words uint
#elif LOAD_WORDS == 2
#define Words uvec2
#else
#define Words uvec4
#endif

// The `onward`th value of a table after an offset, which counts in the STRIDE of the table's type. NVIDIA adds 32 bits of
// bytes to a pointer for free.
#if HALF_ARITHMETIC
#define STRIDE(words) (4u * (words))
#define READ(Type, table, offset, onward) \
  (((Type*)packPtr(unpackUint2x32(packUint2x32(table##_address) + uint64_t(offset))))[onward])
#else
WINDOWS_BUFFER { Words windows[]; };
#define STRIDE(words) 1u
#define READ(Type, table, offset, onward) table[(offset) + (onward)]
#endif
const uint LOAD_STRIDE = STRIDE(LOAD_WORDS);

Words load_words(uint offset, int onward) { return READ(Words, windows, offset, onward); }

#if LOAD_WORDS == 1
Short2 sample_in(Words words, int i) { return unpack_short(words); }
#elif HALF_STORAGE
Short2 sample_in(Words words, int i) { return unpack_short(words[i]); }
#else
Short2 sample_in(Words words, int i) { return uintBitsToFloat(uvec2(words[2 * i], words[2 * i + 1])); }
#endif
