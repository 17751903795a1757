// From a path to a place in the packed traces. The adjoint must round as the sum does.

// Adding 2^23 rounds to an integer and leaves it in the low bits, several times faster than converting.
const float ROUNDER = 8388608.0;
const uint ROUNDER_BITS = 0x4b000000u;

// The entry that a path falls in, plus ROUNDER_BITS, and how far from that entry's middle.
uint locate(float path, out float fraction) {
  float position = clamp(path, 0.0, 1.0);
  const float LAST = float(ROW_ENTRIES - 1);
  float rounded = fma(position, LAST, ROUNDER);
#if HALF_ARITHMETIC
  fraction = fma(position, LAST, ROUNDER - rounded);
#else
  // Other compilers may cancel the rounder, and `precise` stops NVIDIA's from keeping arrays in registers.
  fraction = fma(position, LAST, -float(int(floatBitsToUint(rounded) - ROUNDER_BITS)));
#endif
  return floatBitsToUint(rounded);
}
