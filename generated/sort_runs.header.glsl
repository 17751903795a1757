// Generated from meta/radix.meta. Do not edit.
#include "generated/radix.glsl"
layout(local_size_x = SORT_RUN / 2, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) restrict buffer items_block { uvec2 items[]; };
layout(std430, binding = 1) readonly restrict buffer spare_block { uvec2 spare[]; };
layout(std430, binding = 2) readonly restrict buffer runs_block { ivec2 runs[]; };
uniform int digit;
#if (SORT_RUN) > 0
shared uvec2 run_items[SORT_RUN];
#endif
