// Generated from meta/envelope.meta. Do not edit.
#define ENVELOPE_FOLD 2048
#define ENVELOPE_LANES 256
#define BRICK_SHIFT 3
#define BRICK_TIERS_PER_PASS 3
#define BRICK_REACH 11
#define MAXIMA_LANES 64
#define EnvelopeLayout_flat 0
#define EnvelopeLayout_volume 1
#define EnvelopeLayout_folded 2
#define EnvelopeSource_echo 0
#define EnvelopeSource_power 1
#define EnvelopeSource_velocity 2
#define EnvelopeSource_amplitude 3
#define EnvelopeSource_coherence 4
struct TargetFit {
  vec3 shift;
  int voxel;
  vec3 widths;
  float log2_amplitude;
};
