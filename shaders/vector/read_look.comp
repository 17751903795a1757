// Averages one look's correlations round each voxel, and turns them into phases. Each buffer has a Correlation, as two
// vec4, between the image at a shifted place and the unshifted one.

#include "numbering.glsl"

float angle_of(vec2 phasor) { return phasor == vec2(0.0) ? 0.0 : atan(phasor.y, phasor.x); }

void main() {
  int voxel = first + int(gl_GlobalInvocationID.x);
  if (voxel >= counts.x * counts.y * counts.z) return;
  ivec3 own = point_numbered(voxel, counts);
  ivec3 stride = max((reach + SMOOTHING_TAPS - 1) / SMOOTHING_TAPS, 1);
  ivec3 taps = reach / stride;

  vec2 lag_one = vec2(0.0);
  vec4 lateral = vec4(0.0);
  vec4 deeper[2] = vec4[](vec4(0.0), vec4(0.0));
  float total = 0.0;
  ivec3 size = 2 * taps + 1;
  for (int tap = 0; tap < size.x * size.y * size.z; ++tap) {
    ivec3 offset = (point_numbered(tap, size) - taps) * stride;
    ivec3 index = own + offset;
    if (index != clamp(index, ivec3(0), counts - 1)) continue;
    vec3 triangle = 1.0 - vec3(abs(offset)) / vec3(reach + 1);
    float weight = triangle.x * triangle.y * triangle.z;
    int at = 2 * number_of(index, counts);
    total += weight;
    lag_one += weight * unshifted[at].zw;
#if SEES_X
    lateral.xy += weight * along_x[at].xy;
#endif
#if SEES_Y
    lateral.zw += weight * along_y[at].xy;
#endif
    deeper[0] += weight * along_z[at];
    deeper[1] += weight * along_z[at + 1];
  }

  LookReading reading = LookReading(vec3(0.0), 0.0, 0.0, unshifted[2 * voxel + 1].z, 0.0, 0.0, 0.0);
  vec2 energy = deeper[1].zw;
  if (min(energy.x, energy.y) > 1e-36) {
    float both = sqrt(energy.x) * sqrt(energy.y);
    lag_one /= energy.y;
    reading.wave = vec3(angle_of(lateral.xy / both), angle_of(lateral.zw / both), angle_of(deeper[0].xy / both));
    reading.phase = angle_of(lag_one);
    // An amplitude, so that its sums stay within a float; a look that holds only noise counts for little.
    reading.weight = sqrt(energy.y / total) * length(lag_one);
    reading.ahead = length(deeper[0].zw / both);
    reading.behind = length(deeper[1].xy / both);
    reading.same = length(deeper[0].xy / both);
  }
  readings[voxel * look.y + look.x] = reading;
}
