// Generated from meta/factorized.meta. Do not edit.
#include "generated/beamform.glsl"
#include "generated/factorized.glsl"
layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer jobs_block { DelayJob jobs[]; };
layout(std430, binding = 1) readonly restrict buffer transmits_block { TransmitRecord transmits[]; };
layout(std430, binding = 2) readonly restrict buffer receivers_block { ReceiverRecord receivers[]; };
layout(std430, binding = 3) readonly restrict buffer firings_block { vec4 firings[]; };
layout(std430, binding = 4) writeonly restrict buffer delays_block { float delays[]; };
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
uniform float aperture;
