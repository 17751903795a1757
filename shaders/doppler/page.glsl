// A page holds adjacent voxels of every frame of an ensemble: one row of `samples` for each frame. The rows form a
// ring, so that overlapping ensembles share their frames.

#include "generated/doppler.glsl"

// Arrays stay in registers only if the loops that index them are unrolled.
#pragma optionNV(unroll all)

#define PAGE_INDEX page.x
#define PAGE_VOXELS page.y
#define ROW_LENGTH page.z

#define FRAMES ring.x
#define FIRST_ROW ring.y
#define ROWS ring.z

int row_start(int frame) {
  int row = FIRST_ROW + frame;
  return (row < ROWS ? row : row - ROWS) * ROW_LENGTH;
}

// The biased exponent of the page's peak.
int page_exponent() { return clamp(int(peaks[PAGE_INDEX] >> 23), 1, 253); }

// A power of two, so exact, that brings the page's peak near 1. Products of samples then neither overflow nor
// vanish, whatever the unit of the data.
float page_scale() { return intBitsToFloat((254 - page_exponent()) << 23); }

// a times the conjugate of b.
vec2 conjugate_product(vec2 a, vec2 b) { return vec2(a.x * b.x + a.y * b.y, a.y * b.x - a.x * b.y); }
