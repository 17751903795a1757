// Generated from meta/adjoint.meta. Do not edit.
#include "generated/adjoint.glsl"
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer decoded_block { float decoded[]; };
layout(std430, binding = 1) readonly restrict buffer matrix_block { float matrix[]; };
layout(std430, binding = 2) writeonly restrict buffer recorded_block { float recorded[]; };
uniform int first_trace;
uniform int numbers;
uniform int events;
uniform int decoded_events;
