// Generated from meta/radix.meta. Do not edit.
#include "generated/radix.glsl"
layout(local_size_x = RADIX_BINS, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) restrict buffer queues_block { SortQueue queues[]; };
layout(std430, binding = 1) writeonly restrict buffer runs_block { ivec2 runs[]; };
layout(std430, binding = 2) writeonly restrict buffer next_segments_block { ivec2 next_segments[]; };
layout(std430, binding = 3) writeonly restrict buffer next_tiles_block { ivec4 next_tiles[]; };
layout(std430, binding = 4) readonly restrict buffer segments_block { ivec2 segments[]; };
layout(std430, binding = 5) restrict buffer histograms_block { uint histograms[]; };
uniform int digit;
#if (RADIX_BINS) > 0
shared uint bins[RADIX_BINS];
#endif
