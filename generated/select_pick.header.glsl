// Generated from meta/radix.meta. Do not edit.
#include "generated/radix.glsl"
layout(local_size_x = RADIX_BINS, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) restrict buffer state_block { SelectState state[]; };
layout(std430, binding = 1) restrict buffer histogram_block { uint histogram[]; };
uniform uint per_million;
uniform int digit;
#if (RADIX_BINS) > 0
shared uint bins[RADIX_BINS];
#endif
