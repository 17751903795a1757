// Generated from meta/ulm.meta. Do not edit.
#include "generated/ulm.glsl"
layout(local_size_x = ULM_LANES, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer images_block { float images[]; };
layout(std430, binding = 1) writeonly restrict buffer levels_block { float levels[]; };
layout(std430, binding = 2) writeonly restrict buffer runs_block { vec4 runs[]; };
uniform int voxels;
uniform int image_stride;
uniform int first_frame;
#if (ULM_LANES) > 0
shared vec4 tallies[ULM_LANES];
#endif
