// Generated from meta/front_end.meta. Do not edit.
#include "generated/front_end.glsl"
layout(local_size_x = MAGNITUDE_BINS, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) writeonly restrict buffer peaks_block { uint peaks[]; };
layout(std430, binding = 1) restrict buffer histograms_block { uint histograms[]; };
layout(std430, binding = 2) restrict buffer marks_block { uint marks[]; };
layout(std430, binding = 3) writeonly restrict buffer faults_block { uint faults[]; };
uniform int first_fault;
#if (FLOATS * MAGNITUDE_BINS) > 0
shared uint counts[FLOATS * MAGNITUDE_BINS];
#endif
#if (1) > 0
shared uint found[1];
#endif
#if (FLOATS) > 0
shared int lowest_bin[FLOATS];
#endif
