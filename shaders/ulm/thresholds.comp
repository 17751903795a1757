// A workgroup finds one frame's threshold. Bubbles are sparse, so the mean level is that of the noise.

#include "generated/ulm.glsl"
#include "ulm/tally.glsl"

void main() {
  int frame = int(gl_WorkGroupID.x);
  vec4 tally = empty_tally;
  for (int run = int(gl_LocalInvocationID.x); run < run_count; run += ULM_LANES) {
    tally = joined(tally, runs[frame * run_count + run]);
  }
  tally = workgroup_tally(tally);
  if (gl_LocalInvocationID.x == 0) {
    thresholds[frame] = tally.y > 0 ? max(tally.x / tally.y + over_noise, tally.z - under_peak) : silent;
  }
}
