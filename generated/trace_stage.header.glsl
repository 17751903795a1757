// Generated from meta/user.meta. Do not edit.
#include "generated/user.glsl"
layout(local_size_x = STAGE_LANES, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer stage_input_block { vec2 stage_input[]; };
layout(std430, binding = 1) writeonly restrict buffer stage_output_block { vec2 stage_output[]; };
layout(std430, binding = 2) readonly restrict buffer stage_channels_block { int stage_channels[]; };
uniform int stage_first_row;
uniform int stage_samples;
uniform int stage_events;
uniform ivec2 stage_chunk;
uniform float stage_start_time;
uniform float sampling_frequency;
uniform float demodulation_frequency;
