// The adaptive beamformers of core/stages/adaptive/reference.cpp. A workgroup takes one voxel, and its invocations
// share out the receivers. `channels` and `weights` are [voxel of the box][receiver], with the receivers in their
// order along the probe, so each depth's row is read into shared memory at once.
#include "generated/model.glsl"
#include "complex.glsl"
#include "scale.glsl"

const int LANES = ADAPTIVE_LANES;
int lane = int(gl_LocalInvocationID.x);

int aperture;     // How many receivers the voxel has.
int own_row;      // Where the first of them lies in `channels`.
int row_stride;   // From one depth to the next.
ivec2 depths;     // The first and the last that are averaged, counted from the voxel's.
float scale;      // That of the packed traces, under which squares fit a float.

vec2 channel_at(int depth, int i) { return scale * channels[own_row + depth * row_stride + i]; }

// a times the conjugate of b.
vec2 correlation(vec2 a, vec2 b) { return vec2(dot(a, b), a.y * b.x - a.x * b.y); }

// Over the workgroup, in a fixed order.
vec4 total(vec4 value) {
  barrier();
  lane_sums[lane] = value;
  barrier();
  if (lane < 8) {
    for (int i = 8; i < LANES; i += 8) value += lane_sums[lane + i];
    lane_sums[lane] = value;
  }
  barrier();
  value = vec4(0.0);
  for (int i = 0; i < 8; ++i) value += lane_sums[i];
  return value;
}

#if BEAMFORMER == Beamformer_mv
#include "adaptive/minimum_variance.glsl"
#elif BEAMFORMER == Beamformer_gcf
#include "adaptive/generalized_coherence.glsl"
#else
#include "adaptive/spatial_coherence.glsl"
#endif

void find_aperture(int first_channel) {
  if (lane == 0) {
    ends[0] = RECEIVERS;
    ends[1] = 0;
  }
  barrier();
  for (int i = lane; i < RECEIVERS; i += LANES) {
    if (weights[first_channel + i] > 0.0) {
      atomicMin(ends[0], i);
      atomicMax(ends[1], i + 1);
    }
  }
  barrier();
  aperture = ends[1] - ends[0];
  own_row = first_channel + ends[0];
}

void main() {
  int own = first_voxel + int(gl_WorkGroupID.x);
  ivec3 index = tile_first + ivec3(own % tile_counts.x, own / tile_counts.x % tile_counts.y, own / tile_counts.x / tile_counts.y);
  ivec3 strides = RECEIVERS * ivec3(1, box_counts.x, box_counts.x * box_counts.y);
  row_stride = strides[depth_index];
  depths = ivec2(-min(depth_reach, index[depth_index]), min(depth_reach, box_counts[depth_index] - 1 - index[depth_index]));
  scale = power_of_two(scale_exponent(peaks[0]));
  find_aperture(index.x * strides.x + index.y * strides.y + index.z * strides.z);
#if BEAMFORMER == Beamformer_mv
  size = max(min(int(subarray * float(aperture) + 1e-3), aperture - 1), 1);
  if (size <= lengths.x || size > lengths.y) return;
#endif

  vec2 value = vec2(0.0);
  if (aperture > 0) value = beamform();
  if (lane > 0) return;
  int place = first_output + int(gl_WorkGroupID.x);
#if BEAMFORMER == Beamformer_mv || BEAMFORMER == Beamformer_gcf
  image[2 * place] = value.x / scale;
  image[2 * place + 1] = value.y / scale;
#else
  image[place] = value.x;
#endif
}
