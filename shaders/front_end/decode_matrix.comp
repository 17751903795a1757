// Gathers channels and undoes any linear code: decoded[channel][line][n] = sum over events of matrix[line][event] *
// raw[channel][event][n], in float32.
//
// Lanes run along time, so that loads and stores coalesce. An invocation sums MATRIX_BLOCK lines, so each sample that
// it loads serves that many. `matrix` is [line / MATRIX_BLOCK][event][MATRIX_BLOCK].
#pragma optionNV(unroll all)
#include "front_end/raw_numbers.glsl"

#define VECTORS (MATRIX_BLOCK / 4)

float load(int index) { return RAW_NUMBER(index); }

void main() {
  int n = int(gl_GlobalInvocationID.x);
  if (n >= numbers) return;
  int block = first_block + int(gl_WorkGroupID.z) % blocks;
  int channel = int(gl_WorkGroupID.z) / blocks * int(gl_NumWorkGroups.y) + int(gl_WorkGroupID.y);
  int start = starts[first_start + channel] + n;

  vec4 sums[VECTORS];
  for (int i = 0; i < VECTORS; ++i) sums[i] = vec4(0.0);
  for (int event = 0; event < events; ++event) {
    float number = WITH_CONTRAST(load, start + event * event_stride, numbers);
    for (int i = 0; i < VECTORS; ++i) sums[i] += number * matrix[(block * events + event) * VECTORS + i];
  }
  for (int i = 0; i < MATRIX_BLOCK; ++i) {
    int line = block * MATRIX_BLOCK + i;
    if (line < decoded_events) decoded[(channel * decoded_events + line) * output_stride + n] = sums[i / 4][i % 4];
  }
}
