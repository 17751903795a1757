// Generated from meta/adjoint.meta. Do not edit.
#define SPREAD_LANES 256
struct SpreadRow {
  vec2 weight;
  int row;
  float mute_end;
};
