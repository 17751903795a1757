// Generated from meta/front_end.meta. Do not edit.
#include "generated/front_end.glsl"
#include "generated/model.glsl"
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer raw_block { uint raw[]; };
layout(std430, binding = 1) readonly restrict buffer starts_block { int starts[]; };
layout(std430, binding = 2) readonly restrict buffer matrix_block { vec4 matrix[]; };
layout(std430, binding = 3) writeonly restrict buffer decoded_block { float decoded[]; };
uniform int first_start;
uniform int numbers;
uniform int events;
uniform int event_stride;
uniform int decoded_events;
uniform int output_stride;
uniform int first_block;
uniform int blocks;
