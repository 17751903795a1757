// Reading a term from the packed traces.
//
// With HALF_ARITHMETIC, sums go to float32 every FLUSH terms. With POINTERS, traces are read through one, since
// NVIDIA's check of a storage block's bounds costs as many instructions as the term itself.
#include "beamform/locate.glsl"
#include "beamform/short.glsl"

// To the members of a team, each of the interleaved traces is a place of its own.
#define ENTRY_WORDS (TRACE_WORDS * INTERLEAVE / TEAM)
#define ROW_PLACES (ROW_ENTRIES * TEAM)
const uint FIRST_PLACE = ROUNDER_BITS * uint(TEAM);

#if ENTRY_WORDS == 2
#define Words uvec2
#define LOAD_WORDS 2
#else
#define Words uvec4
#define LOAD_WORDS 4
#endif
#define ENTRY_LOADS (ENTRY_WORDS / LOAD_WORDS)

#if POINTERS
#define Row uint64_t
const uint ENTRY_BYTES = 4u * ENTRY_WORDS;
Row row_at(int row) {
  return packUint2x32(traces_address) - uint64_t(FIRST_PLACE * ENTRY_BYTES) + uint(row) * (ROW_PLACES * ENTRY_BYTES);
}
Words load_words(Row row, uint place, int onward) {
  return ((Words*)packPtr(unpackUint2x32(row + uint64_t(place * ENTRY_BYTES))))[onward];
}
#else
TRACES_BUFFER { Words traces[]; };
#define Row uint
Row row_at(int row) { return uint(row * ROW_PLACES) - FIRST_PLACE; }
Words load_words(Row row, uint place, int onward) { return traces[(row + place) * ENTRY_LOADS + onward]; }
#endif

// Most loads miss the first-level cache, so the kernels fetch a whole block of entries one step before they use them.
struct Entry {
  Words words[ENTRY_LOADS];
};

Entry no_entry() {
  Entry entry;
  for (int i = 0; i < ENTRY_LOADS; ++i) entry.words[i] = Words(0u);
  return entry;
}

// From the row that is `rows_on` after `row`.
Entry fetch(Row row, int rows_on, uint place) {
  Entry entry;
  for (int i = 0; i < ENTRY_LOADS; ++i) entry.words[i] = load_words(row, place, rows_on * ROW_PLACES * ENTRY_LOADS + i);
  return entry;
}

#define WORD(entry, i) entry.words[(i) / LOAD_WORDS][(i) % LOAD_WORDS]

// The value of one of the entry's interleaved traces.
Short2 evaluate(Entry entry, int trace, Short fraction) {
  Short2 p[COEFFICIENTS];
  for (int i = 0; i < COEFFICIENTS; ++i) {
    int at = trace * COEFFICIENTS + i;
#if HALF_STORAGE
    p[i] = unpack_short(WORD(entry, at));
#else
    p[i] = uintBitsToFloat(uvec2(WORD(entry, 2 * at), WORD(entry, 2 * at + 1)));
#endif
  }
#if INTERPOLATION == Interpolation_nearest
  return fraction < Short(0.0) ? p[0] : p[1];
#elif INTERPOLATION == Interpolation_linear
  return p[1] * fraction + p[0];
#else
  return ((p[3] * fraction + p[2]) * fraction + p[1]) * fraction + p[0];
#endif
}
