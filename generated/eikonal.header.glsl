// Generated from meta/medium.meta. Do not edit.
#include "generated/medium.glsl"
layout(local_size_x = SWEEP_LANES, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer lattices_block { LatticeRecord lattices[]; };
layout(std430, binding = 1) readonly restrict buffer sources_block { SourceRecord sources[]; };
layout(std430, binding = 2) readonly restrict buffer slownesses_block { float slownesses[]; };
layout(std430, binding = 3) coherent restrict buffer times_block { vec4 times[]; };
uniform ivec3 forward;
uniform ivec3 side;
uniform ivec3 other_side;
uniform int first_row;
uniform int end_row;
uniform float slowest;
