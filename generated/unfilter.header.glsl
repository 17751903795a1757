// Generated from meta/adjoint.meta. Do not edit.
#include "generated/adjoint.glsl"
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer rows_block { vec2 rows[]; };
layout(std430, binding = 1) readonly restrict buffer readers_block { SpreadRow readers[]; };
layout(std430, binding = 2) readonly restrict buffer first_readers_block { int first_readers[]; };
layout(std430, binding = 3) readonly restrict buffer taps_block { vec2 taps[]; };
layout(std430, binding = 4) readonly restrict buffer rotations_block { vec2 rotations[]; };
layout(std430, binding = 5) writeonly restrict buffer traces_block { float traces[]; };
uniform int first_trace;
uniform int samples;
uniform int outputs;
uniform int tap_count;
uniform int lead;
uniform int decimation;
uniform float mute_slope;
