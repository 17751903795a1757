// Generated from meta/vector_doppler.meta. Do not edit.
#include "generated/vector_doppler.glsl"
layout(local_size_x = 64, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer readings_block { LookReading readings[]; };
layout(std430, binding = 1) writeonly restrict buffer vectors_block { float vectors[]; };
layout(std430, binding = 2) writeonly restrict buffer speed_block { float speed[]; };
layout(std430, binding = 3) writeonly restrict buffer power_block { float power[]; };
uniform int voxels;
uniform int looks;
uniform float velocity_per_shift;
uniform int first;
