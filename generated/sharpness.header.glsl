// Generated from meta/autofocus.meta. Do not edit.
#include "generated/autofocus.glsl"
layout(local_size_x = 64, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer voxels_block { vec2 voxels[]; };
#define SUMS_BUFFER layout(std430, binding = 1) writeonly restrict buffer sums_block
uniform int count;
uniform int runs;
