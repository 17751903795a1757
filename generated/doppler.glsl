// Generated from meta/doppler.meta. Do not edit.
#define GRAM_SIDE 32
#define GRAM_STAGE 32
#define DOPPLER_LANES 32
#define DOPPLER_PARTS 8
#define DOPPLER_BLOCK 8
struct SplitSum {
  vec2 high;
  vec2 low;
  int exponent;
};
