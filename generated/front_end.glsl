// Generated from meta/front_end.meta. Do not edit.
#define MAGNITUDE_BINS 256
#define LEVEL_MARKS 128
#define MATRIX_BLOCK 16
#define TRACE_MARGIN 32
#define Fault_non_finite 0
#define Fault_swamped 1
#define Fault_blank 2
#define Fault_faint 3
struct TraceRow {
  int start;
  float mute_end;
  vec2 weight;
};
