// Runs a user's stage on each sample of the IQ traces, which lie as [frame][channel of the chunk][event][sample].

#include "user/common.glsl"

int stage_row = stage_first_row + int(gl_WorkGroupID.y);
int stage_sample = int(gl_GlobalInvocationID.x);

int channel = stage_channels[stage_chunk.x + stage_row / stage_events % stage_chunk.y];
int event = stage_row % stage_events;
float time = stage_start_time + float(stage_sample) / sampling_frequency;

vec2 trace(int offset) {
  int n = stage_sample + offset;
  return n >= 0 && n < stage_samples ? stage_input[stage_row * stage_samples + n] : vec2(0.0);
}

void main() {
  if (stage_sample < stage_samples) stage_output[stage_row * stage_samples + stage_sample] = stage_result();
}
