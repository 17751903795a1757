// Does nothing but copy, multiply-add or load from the first-level cache, to measure how fast the device can.
// An invocation copies 16 bytes, or does ROUNDS x 128 multiply-adds, or loads ROUNDS x 8 x 16 bytes.

void main() {
  uint i = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 256u + gl_LocalInvocationIndex;
#if RATE == Rate_copy
  to[i] = from[i];
#elif RATE == Rate_arithmetic
  vec4 a = from[i];
  vec4 b = a + 1.0;
  for (int round = 0; round < ROUNDS; ++round) {
    for (int k = 0; k < 16; ++k) {
      a = a * factor + b;
      b = b * factor + a;
    }
  }
  to[i] = a + b;
#else
  vec4 sum = vec4(0.0);
  for (uint round = 0u; round < ROUNDS; ++round) {
    uint start = (i + round * 8u) % 256u;
    for (uint k = 0u; k < 8u; ++k) sum += from[start + k * 64u];
  }
  to[i] = sum;
#endif
}
