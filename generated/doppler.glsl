// Generated from meta/doppler.meta. Do not edit.
#define GRAM_SIDE 32
#define GRAM_STAGE 32
#define DOPPLER_LANES 32
#define DOPPLER_PARTS 8
#define DOPPLER_BLOCK 8
#define Blended_real 0
#define Blended_complex 1
#define Blended_phasor 2
#define Blended_angle 3
struct SplitSum {
  vec2 high;
  vec2 low;
  int exponent;
};
struct Correlation {
  vec2 same;
  vec2 ahead;
  vec2 behind;
  vec2 energy;
};
