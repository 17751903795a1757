// Generated from meta/beamform.meta. Do not edit.
#if POINTERS
#extension GL_NV_gpu_shader5 : require
#endif
#if POINTERS
#extension GL_NV_shader_buffer_load : require
#endif
#include "generated/beamform.glsl"
#include "generated/medium.glsl"
#include "generated/model.glsl"
layout(local_size_x = TILE_X, local_size_y = TILE_Y, local_size_z = 1) in;
#define TRACES_BUFFER layout(std430, binding = 0) readonly restrict buffer traces_block
layout(std430, binding = 1) readonly restrict buffer transmits_block { TransmitRecord transmits[]; };
layout(std430, binding = 2) readonly restrict buffer receivers_block { ReceiverRecord receivers[]; };
layout(std430, binding = 3) readonly restrict buffer firings_block { vec4 firings[]; };
layout(std430, binding = 4) readonly restrict buffer peaks_block { uint peaks[]; };
layout(std430, binding = 5) writeonly restrict buffer marks_block { uint marks[]; };
layout(std430, binding = 6) restrict buffer voxels_block { vec2 voxels[]; };
layout(std430, binding = 7) restrict buffer carried_block { vec4 carried[]; };
layout(std430, binding = 8) readonly restrict buffer points_block { vec4 points[]; };
layout(std430, binding = 9) writeonly restrict buffer channel_weights_block { float channel_weights[]; };
layout(std430, binding = 10) readonly restrict buffer lattices_block { LatticeRecord lattices[]; };
layout(std430, binding = 11) readonly restrict buffer surfaces_block { float surfaces[]; };
layout(std430, binding = 12) readonly restrict buffer sources_block { SourceRecord sources[]; };
layout(std430, binding = 13) readonly restrict buffer times_block { vec4 times[]; };
layout(std430, binding = 14) readonly restrict buffer fronts_block { vec2 fronts[]; };
uniform uvec2 traces_address;
uniform vec3 grid_origin;
uniform vec3 grid_step_x;
uniform vec3 grid_step_y;
uniform vec3 grid_step_z;
uniform ivec3 grid_counts;
uniform vec3 grid_apex;
uniform float units_per_metre;
uniform int first_edge;
uniform int first_tile;
uniform int first_voxel;
uniform int frames;
uniform int image_stride;
uniform int first_row;
uniform int batch_rows;
uniform int first_transmit;
uniform int transmit_count;
uniform int first_receiver;
uniform int receiver_count;
uniform int partner_count;
uniform vec3 lattice_u;
uniform vec3 lattice_v;
uniform vec4 lattice_normal;
uniform float cycles_per_unit;
uniform float radians_per_unit;
uniform float aperture;
uniform int gain_exponent;
uniform float faintest;
uniform int is_first;
uniform int is_last;
#if (RESERVE) > 0
shared float reserved[RESERVE];
#endif
#if (TEAM / 8 * FLUSH * ( TILE_X * TILE_Y + 8 )) > 0
shared vec4 team_terms[TEAM / 8 * FLUSH * ( TILE_X * TILE_Y + 8 )];
#endif
#if (TEAM / 8 * FLUSH * TILE_X * TILE_Y / 8) > 0
shared int team_marks[TEAM / 8 * FLUSH * TILE_X * TILE_Y / 8];
#endif
