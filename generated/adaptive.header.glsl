// Generated from meta/adaptive.meta. Do not edit.
#include "generated/adaptive.glsl"
#include "generated/model.glsl"
layout(local_size_x = ADAPTIVE_LANES, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer channels_block { vec2 channels[]; };
layout(std430, binding = 1) readonly restrict buffer weights_block { float weights[]; };
layout(std430, binding = 2) readonly restrict buffer peaks_block { uint peaks[]; };
layout(std430, binding = 3) writeonly restrict buffer image_block { float image[]; };
layout(std430, binding = 4) coherent restrict buffer matrices_block { vec2 matrices[]; };
uniform ivec3 tile_first;
uniform ivec3 tile_counts;
uniform ivec3 box_counts;
uniform int first_voxel;
uniform int first_output;
uniform int depth_index;
uniform int depth_reach;
uniform int gain_exponent;
uniform float subarray;
uniform ivec2 lengths;
uniform float loading;
uniform float max_lag;
uniform int gcf_cutoff;
#if (RECEIVERS) > 0
shared vec2 row[RECEIVERS];
#endif
#if (2 * RECEIVERS) > 0
shared float factors[2 * RECEIVERS];
#endif
#if (ADAPTIVE_LANES) > 0
shared vec4 lane_sums[ADAPTIVE_LANES];
#endif
#if (2) > 0
shared int ends[2];
#endif
#if (SHARED_MATRIX * MATRIX_ENTRIES) > 0
shared vec2 own_matrix[SHARED_MATRIX * MATRIX_ENTRIES];
#endif
