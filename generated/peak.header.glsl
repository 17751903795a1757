// Generated from meta/front_end.meta. Do not edit.
#if SUBGROUPS
#extension GL_KHR_shader_subgroup_basic : require
#endif
#if SUBGROUPS
#extension GL_KHR_shader_subgroup_arithmetic : require
#endif
#include "generated/front_end.glsl"
#include "generated/model.glsl"
layout(local_size_x = MAGNITUDE_BINS, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer raw_block { uint raw[]; };
layout(std430, binding = 1) readonly restrict buffer starts_block { int starts[]; };
layout(std430, binding = 2) coherent restrict buffer peaks_block { uint peaks[]; };
layout(std430, binding = 3) coherent restrict buffer histograms_block { uint histograms[]; };
uniform int first_start;
uniform int frames;
uniform int channels;
uniform int events;
uniform int event_stride;
uniform int numbers;
#if (1) > 0
shared uint group_peak[1];
#endif
#if (MAGNITUDE_BINS) > 0
shared uint group_counts[MAGNITUDE_BINS];
#endif
