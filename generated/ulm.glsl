// Generated from meta/ulm.meta. Do not edit.
#define ULM_LANES 256
#define ULM_RUN 2048
#define ULM_FIT_LANES 64
struct SpotFit {
  vec3 shift;
  int place;
  vec3 widths;
  float level;
};
