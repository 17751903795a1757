// Generated from meta/doppler.meta. Do not edit.
#include "generated/doppler.glsl"
layout(local_size_x = 8, local_size_y = 8, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer samples_block { vec2 samples[]; };
layout(std430, binding = 1) readonly restrict buffer peaks_block { uint peaks[]; };
layout(std430, binding = 2) writeonly restrict buffer partials_block { vec2 partials[]; };
uniform ivec3 page;
uniform ivec3 ring;
uniform int run_voxels;
#if (2 * GRAM_SIDE * ( GRAM_STAGE + 1 )) > 0
shared vec2 staged[2 * GRAM_SIDE * ( GRAM_STAGE + 1 )];
#endif
