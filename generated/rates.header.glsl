// Generated from meta/rates.meta. Do not edit.
#include "generated/rates.glsl"
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer from_block { vec4 from[]; };
layout(std430, binding = 1) writeonly restrict buffer to_block { vec4 to[]; };
uniform float factor;
