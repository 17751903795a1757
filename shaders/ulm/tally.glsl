// A tally of levels is their sum, their number and the highest.

// The level of a voxel that is zero or not finite. It is in no tally.
const float silent = -1000.0;
const vec4 empty_tally = vec4(0, 0, silent, 0);

vec4 joined(vec4 a, vec4 b) { return vec4(a.xy + b.xy, max(a.z, b.z), 0); }

// Always in the same order, so that a frame's threshold is repeatable. Only lane 0 gets the result.
vec4 workgroup_tally(vec4 own) {
  uint lane = gl_LocalInvocationID.x;
  tallies[lane] = own;
  for (uint apart = gl_WorkGroupSize.x / 2; apart > 0; apart /= 2) {
    barrier();
    if (lane < apart) tallies[lane] = joined(tallies[lane], tallies[lane + apart]);
  }
  return tallies[lane];
}
