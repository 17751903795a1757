// Generated from meta/doppler.meta. Do not edit.
#include "generated/doppler.glsl"
layout(local_size_x = DOPPLER_LANES, local_size_y = DOPPLER_PARTS, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer samples_block { vec2 samples[]; };
layout(std430, binding = 1) readonly restrict buffer peaks_block { uint peaks[]; };
layout(std430, binding = 2) readonly restrict buffer vectors_block { vec2 vectors[]; };
layout(std430, binding = 3) readonly restrict buffer projections_block { vec2 projections[]; };
layout(std430, binding = 4) readonly restrict buffer other_samples_block { vec2 other_samples[]; };
layout(std430, binding = 5) readonly restrict buffer other_vectors_block { vec2 other_vectors[]; };
layout(std430, binding = 6) readonly restrict buffer other_projections_block { vec2 other_projections[]; };
#define RESULTS_BUFFER layout(std430, binding = 7) writeonly restrict buffer results_block
uniform ivec3 page;
uniform ivec3 ring;
uniform ivec2 vector_counts;
uniform int first_output;
#if (2 * DOPPLER_LANES * DOPPLER_PARTS) > 0
shared vec4 part_sums[2 * DOPPLER_LANES * DOPPLER_PARTS];
#endif
