// Generated from meta/radix.meta. Do not edit.
#include "generated/envelope.glsl"
#include "generated/radix.glsl"
layout(local_size_x = RADIX_BINS, local_size_y = 1, local_size_z = 1) in;
layout(binding = 0) uniform sampler3D envelope;
layout(binding = 1) uniform sampler3D mask;
layout(std430, binding = 0) restrict buffer state_block { SelectState state[]; };
layout(std430, binding = 1) restrict buffer histogram_block { uint histogram[]; };
uniform ivec3 counts;
uniform vec4 gain;
uniform float mask_floor;
uniform vec4 azimuth;
uniform vec4 elevation;
uniform int digit;
#if (RADIX_BINS) > 0
shared uint bins[RADIX_BINS];
#endif
