// Generated from meta/vector_doppler.meta. Do not edit.
#include "generated/vector_doppler.glsl"
layout(local_size_x = 64, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer unshifted_block { vec4 unshifted[]; };
layout(std430, binding = 1) readonly restrict buffer along_x_block { vec4 along_x[]; };
layout(std430, binding = 2) readonly restrict buffer along_y_block { vec4 along_y[]; };
layout(std430, binding = 3) readonly restrict buffer along_z_block { vec4 along_z[]; };
layout(std430, binding = 4) writeonly restrict buffer readings_block { LookReading readings[]; };
uniform ivec3 counts;
uniform ivec3 reach;
uniform ivec2 look;
uniform int first;
