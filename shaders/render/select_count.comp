// One radix pass of a selection: counts the next digit of the amplitudes whose earlier digits are those picked so
// far. Nothing is moved. The first pass also finds the peak, and the second the first voxel that has it.
#include "render/envelope.glsl"
#include "render/radix.glsl"

void main() {
  clear_bins();
  ivec3 texels = textureSize(envelope, 0);
  uint picked = state[0].key;
  uint picked_bits = ~(~0u >> 8 * digit);
  uint peak = state[0].peak;
  uint own_peak = 0u;

  ivec3 texel = ivec3(gl_WorkGroupID) * ivec3(SELECT_COLUMNS, SELECT_ROWS, 1);
  int end = min(texel.y + SELECT_ROWS, texels.y);
  texel.xy += ivec2(own_bin() % SELECT_COLUMNS, own_bin() / SELECT_COLUMNS);
  for (; texel.x < texels.x && texel.y < end; texel.y += RADIX_BINS / SELECT_COLUMNS) {
    int number = number_of(texel, texels);
#if STORAGE == EnvelopeLayout_folded
    if (number >= counts.x * counts.y * counts.z) break;
    ivec3 voxel = point_numbered(number, counts);
#else
    ivec3 voxel = texel;
#endif
    float amplitude = abs(texelFetch(envelope, texel, 0).r);
#if MASKED
    if (texelFetch(mask, texel, 0).r <= mask_floor) amplitude = 0.0;
#endif
    float octaves = dot(gain, vec4(voxel, 1));
#if SECTOR
    octaves *= cos(dot(azimuth, vec4(voxel, 1))) * cos(dot(elevation, vec4(voxel, 1)));
#endif
    if (gain != vec4(0)) amplitude = min(amplitude * exp2(min(octaves, 127.0)), 3e38);
    uint key = floatBitsToUint(amplitude);
    if (key == 0u) continue;
    if ((key & picked_bits) == picked) atomicAdd(bins[digit_of(uvec2(key), digit)], 1u);
    own_peak = max(own_peak, key);
    if (digit == 1 && key == peak) atomicMax(state[0].peak_voxel, ~uint(number));
  }
  if (digit == 0 && own_peak > peak) atomicMax(state[0].peak, own_peak);
  barrier();
  if (bins[own_bin()] > 0u) atomicAdd(histogram[own_bin()], bins[own_bin()]);
}
