// The layout that delay-and-sum reads: traces[row][entry][INTERLEAVE][COEFFICIENTS], complex.
//
// Entry e holds the interpolating polynomial between samples e - 1 and e, about their midpoint, so a term costs one
// load whatever the interpolation. Entries whose samples do not all exist are zero, and so are the first and last,
// which makes clamping the only check of bounds. The planner orders the rows as the kernel reads them.

#if INTERPOLATION == Interpolation_cubic
#define COEFFICIENTS 4
#else
#define COEFFICIENTS 2
#endif

// 32-bit words that one trace has in an entry.
#define TRACE_WORDS (COEFFICIENTS * (2 - HALF_STORAGE))
