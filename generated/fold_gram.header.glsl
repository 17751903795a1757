// Generated from meta/doppler.meta. Do not edit.
#include "generated/doppler.glsl"
layout(local_size_x = 32, local_size_y = 8, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer partials_block { vec2 partials[]; };
layout(std430, binding = 1) readonly restrict buffer peaks_block { uint peaks[]; };
#define GRAM_BUFFER layout(std430, binding = 2) restrict buffer gram_block
uniform ivec3 page;
uniform ivec3 ring;
uniform int runs;
