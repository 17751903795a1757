// Generated from meta/envelope.meta. Do not edit.
#include "generated/envelope.glsl"
layout(local_size_x = ENVELOPE_LANES, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer values_block { float values[]; };
layout(binding = 0, r32f) uniform writeonly restrict image3D amplitudes;
uniform int first;
uniform int count;
uniform ivec3 texels;
