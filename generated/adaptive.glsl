// Generated from meta/adaptive.meta. Do not edit.
#define ADAPTIVE_LANES 64
