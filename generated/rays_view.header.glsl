// Generated from meta/views.meta. Do not edit.
#include "generated/envelope.glsl"
#include "generated/views.glsl"
layout(local_size_x = VIEW_TILE, local_size_y = VIEW_TILE, local_size_z = 1) in;
layout(binding = 0, rgba8) uniform writeonly restrict image2D picture;
layout(binding = 0) uniform sampler3D envelope;
layout(binding = 1) uniform sampler3D power;
layout(binding = 2) uniform sampler3D velocity;
layout(std430, binding = 0) readonly restrict buffer palettes_block { uint palettes[]; };
layout(std430, binding = 1) readonly restrict buffer outlines_block { OutlineSegment outlines[]; };
layout(std430, binding = 2) readonly restrict buffer bricks_block { uint bricks[]; };
uniform ivec3 counts;
uniform vec4 gain;
uniform vec4 tone;
uniform vec3 background;
uniform int first_row;
uniform vec3 corner;
uniform vec3 per_column;
uniform vec3 per_row;
uniform vec3 box_last;
uniform vec4 from_apex_x;
uniform vec4 from_apex_y;
uniform vec4 from_apex_z;
uniform vec3 sector_first;
uniform vec3 sector_scale;
uniform int outline_count;
uniform float outline_depth;
uniform vec3 eye;
uniform int top_tier;
uniform float step_voxels;
uniform float floor_level;
uniform float extinction;
uniform vec3 towards_light;
