// Generated from meta/envelope.meta. Do not edit.
#include "generated/envelope.glsl"
layout(local_size_x = BRICK_REACH, local_size_y = BRICK_REACH, local_size_z = 1) in;
layout(binding = 0) uniform sampler3D envelope;
layout(std430, binding = 0) writeonly restrict buffer bricks_block { uint bricks[]; };
uniform ivec3 counts;
#if (2) > 0
shared uint extremes[2];
#endif
