// Finds each frame's largest magnitude among the floating-point samples that are used, whether any is not finite,
// and a histogram of the largest that each invocation met. Magnitudes order as their bits do.
//
// A workgroup takes eight traces of one frame, and each run of 32 invocations one trace, so that loads coalesce.

uint magnitude_bits(int index) {
#if KIND == SampleKind_float32
  return raw[index] & 0x7fffffffu;
#else
  return floatBitsToUint(unpackHalf2x16(raw[index >> 1] >> ((index & 1) << 4)).x) & 0x7fffffffu;
#endif
}

void main() {
  if (gl_LocalInvocationIndex == 0u) group_peak[0] = 0u;
  group_counts[gl_LocalInvocationIndex] = 0u;
  barrier();

  uint peak = 0u;
  uint highest = 0u;
  int group = int(gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x);
  int frame_groups = (channels * events + 7) / 8;
  int frame = min(group / frame_groups, frames - 1);
  int trace = (group - frame * frame_groups) * 8 + int(gl_LocalInvocationIndex / 32u);
  if (trace < channels * events) {
    int start = starts[first_start + frame * channels + trace / events] + trace % events * event_stride;
    int last = min(numbers, int(gl_WorkGroupID.z + 1u) * 8192) - 1;
    for (int n = int(gl_WorkGroupID.z * 8192u + gl_LocalInvocationIndex % 32u); n <= last; n += 8 * 32) {
      for (int i = 0; i < 8; ++i) {
        uint bits = magnitude_bits(start + min(n + 32 * i, last));
        highest = max(highest, bits);
        peak = max(peak, bits < 0x7f800000u ? bits : 0u);
      }
    }
  }
  if (highest >= 0x7f800000u) atomicAdd(group_counts[MAGNITUDE_BINS - 1], 1u);
  atomicAdd(group_counts[peak >> 23], 1u);

#if SUBGROUPS
  peak = subgroupMax(peak);
  if (subgroupElect()) atomicMax(group_peak[0], peak);
#else
  atomicMax(group_peak[0], peak);
#endif
  barrier();
  if (gl_LocalInvocationIndex == 0u) atomicMax(peaks[frame], group_peak[0]);
  uint count = group_counts[gl_LocalInvocationIndex];
  if (count > 0u) atomicAdd(histograms[frame * MAGNITUDE_BINS + gl_LocalInvocationIndex], count);
}
