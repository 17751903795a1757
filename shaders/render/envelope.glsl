// Reads an envelope texture by voxel. Needs STORAGE and the uniform `counts`.
// A folded texture holds the voxels in memory order, in rows and layers of ENVELOPE_FOLD.
#include "generated/envelope.glsl"
#include "numbering.glsl"

float voxel_value(sampler3D image, ivec3 voxel) {
#if STORAGE == EnvelopeLayout_folded
  uint number = uint(number_of(voxel, counts));
  const uint fold = ENVELOPE_FOLD;
  voxel = ivec3(number % fold, number / fold % fold, number / (fold * fold));
#endif
  return texelFetch(image, voxel, 0).r;
}

float layer_value(sampler3D image, ivec2 low, ivec2 high, int layer, vec2 weight) {
  return mix(mix(voxel_value(image, ivec3(low, layer)), voxel_value(image, ivec3(high.x, low.y, layer)), weight.x),
             mix(voxel_value(image, ivec3(low.x, high.y, layer)), voxel_value(image, ivec3(high, layer)), weight.x),
             weight.y);
}

// Interpolated in float: the hardware's 8-bit weights show as steps beside a voxel that is 50 dB brighter.
float value_at(sampler3D image, vec3 index) {
  index = clamp(index, vec3(0), vec3(counts - 1));
  ivec3 low = min(ivec3(index), counts - 1);
  ivec3 high = min(low + 1, counts - 1);
  vec3 weight = index - vec3(low);
  float value = layer_value(image, low.xy, high.xy, low.z, weight.xy);
#if STORAGE != EnvelopeLayout_flat
  value = mix(value, layer_value(image, low.xy, high.xy, high.z, weight.xy), weight.z);
#endif
  return value;
}
