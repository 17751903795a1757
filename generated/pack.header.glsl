// Generated from meta/front_end.meta. Do not edit.
#include "generated/front_end.glsl"
#include "generated/model.glsl"
layout(local_size_x = LANES, local_size_y = INTERLEAVE, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer raw_block { uint raw[]; };
layout(std430, binding = 1) readonly restrict buffer raw_pairs_block { uvec2 raw_pairs[]; };
layout(std430, binding = 2) readonly restrict buffer rows_block { TraceRow rows[]; };
layout(std430, binding = 3) readonly restrict buffer coefficients_block { vec2 coefficients[]; };
layout(std430, binding = 4) readonly restrict buffer rotations_block { vec2 rotations[]; };
layout(std430, binding = 5) readonly restrict buffer peaks_block { uint peaks[]; };
#define TRACES_BUFFER layout(std430, binding = 6) writeonly restrict buffer traces_block
uniform int tap_count;
uniform int first_source;
uniform int first_row;
uniform int gain_exponent;
uniform float cycles_per_entry;
uniform vec2 rotation_step;
uniform uint frame_numbers;
uniform float mute_slope;
uniform vec2 sharpening;
#if (INTERLEAVE * ( LANES + STAGED * TAPS / ( RUN * DECIMATION ) + INTERLEAVE / 8 ) * LINE_STRIDE) > 0
shared vec2 tile[INTERLEAVE * ( LANES + STAGED * TAPS / ( RUN * DECIMATION ) + INTERLEAVE / 8 ) * LINE_STRIDE];
#endif
#if (STAGED * TAPS / 2) > 0
shared vec4 staged_taps[STAGED * TAPS / 2];
#endif
