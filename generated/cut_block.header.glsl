// Generated from meta/doppler.meta. Do not edit.
#include "generated/doppler.glsl"
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer images_block { vec2 images[]; };
layout(std430, binding = 1) writeonly restrict buffer blocks_block { vec2 blocks[]; };
uniform ivec3 counts;
uniform ivec3 block_first;
uniform ivec3 block_counts;
uniform ivec2 strides;
