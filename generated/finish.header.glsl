// Generated from meta/factorized.meta. Do not edit.
#if HALF_ARITHMETIC
#extension GL_NV_gpu_shader5 : require
#endif
#if HALF_ARITHMETIC
#extension GL_NV_shader_buffer_load : require
#endif
#include "generated/beamform.glsl"
#include "generated/factorized.glsl"
#include "generated/model.glsl"
layout(local_size_x = LANES, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer jobs_block { FinishJob jobs[]; };
#define WINDOWS_BUFFER layout(std430, binding = 1) readonly restrict buffer windows_block
layout(std430, binding = 2) readonly restrict buffer delays_block { float delays[]; };
layout(std430, binding = 3) readonly restrict buffer transmits_block { TransmitRecord transmits[]; };
layout(std430, binding = 4) readonly restrict buffer receivers_block { ReceiverRecord receivers[]; };
layout(std430, binding = 5) readonly restrict buffer firings_block { vec4 firings[]; };
layout(std430, binding = 6) readonly restrict buffer peaks_block { uint peaks[]; };
layout(std430, binding = 7) writeonly restrict buffer marks_block { uint marks[]; };
layout(std430, binding = 8) restrict buffer voxels_block { vec2 voxels[]; };
layout(std430, binding = 9) readonly restrict buffer tap_series_block { vec4 tap_series[]; };
uniform uvec2 delays_address;
uniform uvec2 windows_address;
uniform int first_job;
uniform int job_count;
uniform int first_group;
uniform vec3 grid_origin;
uniform vec3 grid_step_x;
uniform vec3 grid_step_y;
uniform vec3 grid_step_z;
uniform vec3 lattice_u;
uniform vec3 lattice_v;
uniform vec4 lattice_normal;
uniform ivec3 region_first;
uniform ivec3 region_counts;
uniform int first_voxel;
uniform int image_stride;
uniform float cycles_per_unit;
uniform float radians_per_unit;
uniform float aperture;
uniform int gain_exponent;
uniform float faintest;
#if (RESERVE) > 0
shared float reserved[RESERVE];
#endif
