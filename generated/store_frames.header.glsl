// Generated from meta/doppler.meta. Do not edit.
#include "generated/doppler.glsl"
layout(local_size_x = 256, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer images_block { vec2 images[]; };
layout(std430, binding = 1) writeonly restrict buffer samples_block { vec2 samples[]; };
layout(std430, binding = 2) coherent restrict buffer peaks_block { uint peaks[]; };
uniform ivec3 page;
uniform ivec3 ring;
uniform int image_stride;
