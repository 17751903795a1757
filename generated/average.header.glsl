// Generated from meta/average.meta. Do not edit.
#include "generated/average.glsl"
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer term_block { float term[]; };
layout(std430, binding = 1) restrict buffer mean_block { float mean[]; };
uniform int count;
uniform int place;
