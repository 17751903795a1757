// Generated from meta/user.meta. Do not edit.
#include "generated/user.glsl"
layout(local_size_x = STAGE_LANES, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer stage_samples_block { vec2 stage_samples[]; };
layout(std430, binding = 1) readonly restrict buffer stage_vectors_block { vec2 stage_vectors[]; };
layout(std430, binding = 2) readonly restrict buffer stage_projections_block { vec2 stage_projections[]; };
layout(std430, binding = 3) writeonly restrict buffer stage_output_block { float stage_output[]; };
layout(std430, binding = 4) writeonly restrict buffer stage_marks_block { int stage_marks[]; };
uniform ivec4 stage_page;
uniform ivec2 stage_ring;
uniform int stage_vector_count;
uniform ivec3 stage_counts;
uniform int frames;
uniform float frame_rate;
