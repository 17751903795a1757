// Generated from meta/adjoint.meta. Do not edit.
#define SPREAD_MARGIN 3
struct SpreadRow {
  vec2 weight;
  int row;
  float mute_end;
};
