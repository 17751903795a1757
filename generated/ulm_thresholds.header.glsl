// Generated from meta/ulm.meta. Do not edit.
#include "generated/ulm.glsl"
layout(local_size_x = ULM_LANES, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer runs_block { vec4 runs[]; };
layout(std430, binding = 1) writeonly restrict buffer thresholds_block { float thresholds[]; };
uniform int run_count;
uniform float over_noise;
uniform float under_peak;
#if (ULM_LANES) > 0
shared vec4 tallies[ULM_LANES];
#endif
