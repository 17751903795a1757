// Generated from meta/user.meta. Do not edit.
#include "generated/user.glsl"
layout(local_size_x = STAGE_LANES, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer stage_channels_block { vec2 stage_channels[]; };
layout(std430, binding = 1) readonly restrict buffer stage_weights_block { float stage_weights[]; };
layout(std430, binding = 2) readonly restrict buffer stage_receivers_block { vec4 stage_receivers[]; };
layout(std430, binding = 3) writeonly restrict buffer stage_output_block { float stage_output[]; };
layout(std430, binding = 4) writeonly restrict buffer stage_marks_block { int stage_marks[]; };
uniform ivec3 stage_tile_first;
uniform ivec3 stage_tile_counts;
uniform ivec3 stage_box_counts;
uniform ivec3 stage_run;
uniform int stage_depth_index;
uniform int stage_reach;
uniform int receivers;
