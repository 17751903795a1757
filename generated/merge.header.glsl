// Generated from meta/factorized.meta. Do not edit.
#if HALF_ARITHMETIC
#extension GL_NV_gpu_shader5 : require
#endif
#if HALF_ARITHMETIC
#extension GL_NV_shader_buffer_load : require
#endif
#include "generated/factorized.glsl"
layout(local_size_x = LANES, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer jobs_block { MergeJob jobs[]; };
#define WINDOWS_BUFFER layout(std430, binding = 1) readonly restrict buffer windows_block
layout(std430, binding = 2) readonly restrict buffer delays_block { float delays[]; };
layout(std430, binding = 3) readonly restrict buffer tap_rows_block { uvec4 tap_rows[]; };
layout(std430, binding = 4) readonly restrict buffer weight_rows_block { uvec4 weight_rows[]; };
layout(std430, binding = 5) writeonly restrict buffer merged_block { uvec4 merged[]; };
layout(std430, binding = 6) writeonly restrict buffer finished_block { uvec4 finished[]; };
uniform uvec2 delays_address;
uniform uvec2 windows_address;
uniform int first_job;
uniform int job_count;
uniform int first_group;
uniform float cycles_per_unit;
uniform float radians_per_unit;
#if (TAP_STEPS * MERGE_LOAD * TAP_LOADS) > 0
shared uvec4 tap_table[TAP_STEPS * MERGE_LOAD * TAP_LOADS];
#endif
#if (MOST_INPUTS * WEIGHT_LOADS) > 0
shared uvec4 weights[MOST_INPUTS * WEIGHT_LOADS];
#endif
