// Generated from meta/envelope.meta. Do not edit.
#include "generated/envelope.glsl"
layout(local_size_x = 8, local_size_y = 8, local_size_z = 8) in;
layout(std430, binding = 0) restrict buffer bricks_block { uint bricks[]; };
uniform ivec3 counts;
uniform int first_tier;
uniform int first_node;
uniform int top_tier;
#if (512) > 0
shared uint group_bounds[512];
#endif
