// Generated from meta/pipeline.meta. Do not edit.
#include "generated/pipeline.glsl"
layout(local_size_x = 1 + FLOATS * ( MAGNITUDE_BINS - 1 ), local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) restrict buffer facts_block { FrameFacts facts[]; };
layout(std430, binding = 1) restrict buffer histograms_block { uint histograms[]; };
layout(std430, binding = 2) writeonly restrict buffer faults_block { uint faults[]; };
#if (FLOATS * MAGNITUDE_BINS) > 0
shared uint counts[FLOATS * MAGNITUDE_BINS];
#endif
#if (1) > 0
shared uint swamped[1];
#endif
