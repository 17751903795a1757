// Turns part of an image into amplitudes in a texture: the magnitude of an echo, the root of power, or velocity
// as it is. Whatever is not finite becomes 0. Texels follow memory order, which serves every layout.

float finite(float value) { return (floatBitsToUint(value) & 0x7fffffffu) < 0x7f800000u ? value : 0.0; }

void main() {
  int voxel = int(gl_GlobalInvocationID.x);
  if (voxel >= count) return;
#if SOURCE == EnvelopeSource_echo
  vec2 parts = abs(vec2(finite(values[2 * voxel]), finite(values[2 * voxel + 1])));
  // Scaled, since the square of a sum in SI units may leave the range of a float.
  float larger = max(parts.x, parts.y);
  float ratio = min(parts.x, parts.y) / max(larger, 1e-37);
  float amplitude = finite(larger * sqrt(1 + ratio * ratio));
#elif SOURCE == EnvelopeSource_power
  float amplitude = sqrt(max(finite(values[voxel]), 0.0));
#elif SOURCE == EnvelopeSource_amplitude
  float amplitude = abs(finite(values[voxel]));
#elif SOURCE == EnvelopeSource_coherence
  float amplitude = max(finite(values[voxel]), 0.0);
#else
  float amplitude = finite(values[voxel]);
#endif
  int row = (first + voxel) / texels.x;
  imageStore(amplitudes, ivec3(first + voxel - row * texels.x, row % texels.y, row / texels.y), vec4(amplitude));
}
