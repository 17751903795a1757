// Generated from meta/ulm.meta. Do not edit.
#include "generated/ulm.glsl"
layout(local_size_x = ULM_LANES, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer levels_block { float levels[]; };
layout(std430, binding = 1) readonly restrict buffer thresholds_block { float thresholds[]; };
layout(std430, binding = 2) writeonly restrict buffer places_block { int places[]; };
layout(std430, binding = 3) restrict buffer place_count_block { uint place_count[]; };
uniform ivec3 counts;
uniform ivec3 margin;
