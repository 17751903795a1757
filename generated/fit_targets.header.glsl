// Generated from meta/envelope.meta. Do not edit.
#include "generated/envelope.glsl"
layout(local_size_x = MAXIMA_LANES, local_size_y = 1, local_size_z = 1) in;
layout(binding = 0) uniform sampler3D envelope;
layout(std430, binding = 0) readonly restrict buffer items_block { uvec2 items[]; };
layout(std430, binding = 1) readonly restrict buffer item_count_block { uint item_count[]; };
layout(std430, binding = 2) writeonly restrict buffer fits_block { TargetFit fits[]; };
uniform ivec3 counts;
