// Generated from meta/medium.meta. Do not edit.
#include "generated/medium.glsl"
layout(local_size_x = TABLE_LANES, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer lattices_block { LatticeRecord lattices[]; };
layout(std430, binding = 1) readonly restrict buffer surfaces_block { float surfaces[]; };
layout(std430, binding = 2) readonly restrict buffer sources_block { SourceRecord sources[]; };
layout(std430, binding = 3) readonly restrict buffer legs_block { LegRecord legs[]; };
layout(std430, binding = 4) writeonly restrict buffer times_block { vec4 times[]; };
uniform int lattice;
uniform int first_node;
uniform int end_node;
uniform int first_leg;
uniform int leg_count;
