// Generated from meta/envelope.meta. Do not edit.
#include "generated/envelope.glsl"
layout(local_size_x = ENVELOPE_LANES, local_size_y = 1, local_size_z = 1) in;
layout(binding = 0) uniform sampler3D envelope;
layout(std430, binding = 0) readonly restrict buffer points_block { vec4 points[]; };
layout(std430, binding = 1) writeonly restrict buffer samples_block { float samples[]; };
uniform ivec3 counts;
uniform int count;
