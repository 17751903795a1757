// Generated from meta/front_end.meta. Do not edit.
#include "generated/front_end.glsl"
#include "generated/model.glsl"
layout(local_size_x = LANES, local_size_y = OUTER, local_size_z = 1) in;
#define RAW_BUFFER layout(std430, binding = 0) readonly restrict buffer raw_block
layout(std430, binding = 1) readonly restrict buffer starts_block { int starts[]; };
#define DECODED_BUFFER layout(std430, binding = 2) writeonly restrict buffer decoded_block
uniform int first_start;
#if (EXCHANGE * INNER * OUTER * LANES) > 0
shared float exchanged[EXCHANGE * INNER * OUTER * LANES];
#endif
