// Reads the envelope at a list of fractional indices.
#include "render/envelope.glsl"

void main() {
  int point = int(gl_GlobalInvocationID.x);
  if (point < count) samples[point] = value_at(envelope, points[point].xyz);
}
