// Generated from meta/user.meta. Do not edit.
#include "generated/user.glsl"
layout(local_size_x = STAGE_LANES, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer stage_input_block { float stage_input[]; };
layout(std430, binding = 1) writeonly restrict buffer stage_output_block { float stage_output[]; };
layout(std430, binding = 2) writeonly restrict buffer stage_marks_block { int stage_marks[]; };
uniform int stage_first;
uniform int stage_count;
uniform ivec3 stage_output_first;
uniform ivec3 stage_output_counts;
uniform ivec3 stage_input_first;
uniform ivec3 stage_input_counts;
uniform int stage_bound_first;
uniform int stage_reach;
uniform ivec3 stage_indices;
uniform vec3 stage_spacing;
