// Generated from meta/doppler.meta. Do not edit.
#include "generated/doppler.glsl"
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer block_block { float block[]; };
layout(std430, binding = 1) readonly restrict buffer block_power_block { float block_power[]; };
layout(std430, binding = 2) readonly restrict buffer shares_block { float shares[]; };
layout(std430, binding = 3) restrict buffer whole_block { float whole[]; };
uniform ivec3 counts;
uniform ivec3 block_first;
uniform ivec3 block_counts;
uniform ivec3 first_shares;
uniform float velocity_per_radian;
