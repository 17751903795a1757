// Generated from meta/vector_doppler.meta. Do not edit.
#define SMOOTHING_TAPS 4
struct LookReading {
  vec3 wave;
  float phase;
  float weight;
  float power;
  float ahead;
  float behind;
  float same;
};
