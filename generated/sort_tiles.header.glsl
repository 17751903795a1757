// Generated from meta/radix.meta. Do not edit.
#include "generated/radix.glsl"
layout(local_size_x = RADIX_BINS, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer source_block { uvec2 source[]; };
layout(std430, binding = 1) writeonly restrict buffer destination_block { uvec2 destination[]; };
layout(std430, binding = 2) readonly restrict buffer tiles_block { ivec4 tiles[]; };
layout(std430, binding = 3) restrict buffer histograms_block { uint histograms[]; };
uniform int digit;
#if (RADIX_BINS) > 0
shared uint bins[RADIX_BINS];
#endif
