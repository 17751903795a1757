// Generated from meta/doppler.meta. Do not edit.
#include "generated/doppler.glsl"
layout(local_size_x = 64, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer samples_block { vec2 samples[]; };
layout(std430, binding = 1) readonly restrict buffer peaks_block { uint peaks[]; };
layout(std430, binding = 2) readonly restrict buffer vectors_block { vec2 vectors[]; };
layout(std430, binding = 3) writeonly restrict buffer projections_block { vec2 projections[]; };
uniform ivec3 page;
uniform ivec3 ring;
uniform int vector_count;
uniform int output_stride;
