// Generated from meta/doppler.meta. Do not edit.
#include "generated/doppler.glsl"
layout(local_size_x = DOPPLER_LANES, local_size_y = DOPPLER_PARTS, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer samples_block { vec2 samples[]; };
layout(std430, binding = 1) readonly restrict buffer peaks_block { uint peaks[]; };
layout(std430, binding = 2) readonly restrict buffer vectors_block { vec2 vectors[]; };
layout(std430, binding = 3) readonly restrict buffer projections_block { vec2 projections[]; };
layout(std430, binding = 4) writeonly restrict buffer echo_block { vec2 echo[]; };
layout(std430, binding = 5) writeonly restrict buffer power_block { float power[]; };
layout(std430, binding = 6) writeonly restrict buffer velocity_block { float velocity[]; };
uniform ivec3 page;
uniform ivec3 ring;
uniform int vector_count;
uniform int first_output;
uniform float velocity_per_radian;
#if (DOPPLER_LANES * DOPPLER_PARTS) > 0
shared vec4 part_sums[DOPPLER_LANES * DOPPLER_PARTS];
#endif
