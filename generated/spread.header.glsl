// Generated from meta/adjoint.meta. Do not edit.
#include "generated/adjoint.glsl"
#include "generated/beamform.glsl"
#include "generated/medium.glsl"
#include "generated/model.glsl"
layout(local_size_x = LANES, local_size_y = 1, local_size_z = 1) in;
layout(std430, binding = 0) readonly restrict buffer image_block { vec2 image[]; };
layout(std430, binding = 1) readonly restrict buffer points_block { vec4 points[]; };
layout(std430, binding = 2) readonly restrict buffer scales_block { int scales[]; };
layout(std430, binding = 3) readonly restrict buffer transmits_block { TransmitRecord transmits[]; };
layout(std430, binding = 4) readonly restrict buffer receivers_block { ReceiverRecord receivers[]; };
layout(std430, binding = 5) readonly restrict buffer firings_block { vec4 firings[]; };
layout(std430, binding = 6) restrict buffer rows_block { vec2 rows[]; };
layout(std430, binding = 7) readonly restrict buffer lattices_block { LatticeRecord lattices[]; };
layout(std430, binding = 8) readonly restrict buffer surfaces_block { float surfaces[]; };
layout(std430, binding = 9) readonly restrict buffer sources_block { SourceRecord sources[]; };
layout(std430, binding = 10) readonly restrict buffer times_block { vec4 times[]; };
layout(std430, binding = 11) readonly restrict buffer fronts_block { vec2 fronts[]; };
uniform vec3 grid_origin;
uniform vec3 grid_step_x;
uniform vec3 grid_step_y;
uniform vec3 grid_step_z;
uniform ivec3 grid_counts;
uniform vec3 grid_apex;
uniform float units_per_metre;
uniform int first_edge;
uniform float aperture;
uniform float cycles_per_unit;
uniform int samples;
uniform int first_voxel;
uniform int voxel_count;
uniform int run_voxels;
uniform int first_transmit;
uniform int transmit_count;
uniform int first_receiver;
uniform int first_row;
#if (2 * REAL_BINS) > 0
shared int bins[2 * REAL_BINS];
#endif
