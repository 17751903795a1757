// The adjoint of delay-and-sum: each voxel is added to the samples that it would read. `rows` is
// [receiver][transmit][sample]. A workgroup owns SPAN samples of one receiver and BLOCK transmits.
//
// Core OpenGL has no atomic floats, and their order would show in the result. So a run of voxels is summed as integers
// in shared memory, at a scale at which even all of them in one sample would fit, and then added to floats in
// registers. Voxels run fastest in depth, so that neighbouring invocations seldom meet in a sample.
#define HALF_ARITHMETIC 0
#include "generated/model.glsl"
#include "generated/beamform.glsl"
#include "complex.glsl"
#include "beamform/locate.glsl"
#include "beamform/paths.glsl"
#include "beamform/points.glsl"

const int BINS = BLOCK * SPAN;
const int OWN_BINS = (BINS + SPREAD_LANES - 1) / SPREAD_LANES;

int first_sample = int(gl_WorkGroupID.z) * SPAN;

void add_to_sample(int transmit, int n, vec2 value) {
  if (uint(n - first_sample) >= uint(SPAN)) return;
  ivec2 whole = ivec2(round(value));
  atomicAdd(bins[transmit * SPAN + n - first_sample], whole.x);
  atomicAdd(bins[BINS + transmit * SPAN + n - first_sample], whole.y);
}

// An entry lies between the sample before it and its own; see packed_traces.glsl.
void spread(int transmit, float path, vec2 value) {
  float fraction;
  int entry = int(locate(path, fraction) - ROUNDER_BITS);
  float t = fraction + 0.5;
#if INTERPOLATION == Interpolation_nearest
  int n = fraction < 0.0 ? entry - 1 : entry;
  if (entry >= 1 && n < samples) add_to_sample(transmit, n, value);
#elif INTERPOLATION == Interpolation_linear
  if (entry < 1 || entry >= samples) return;
  add_to_sample(transmit, entry - 1, (1.0 - t) * value);
  add_to_sample(transmit, entry, t * value);
#else
  if (entry < 2 || entry >= samples - 1) return;
  add_to_sample(transmit, entry - 2, 0.5 * ((2.0 - t) * t - 1.0) * t * value);
  add_to_sample(transmit, entry - 1, 0.5 * ((3.0 * t - 5.0) * t * t + 2.0) * value);
  add_to_sample(transmit, entry, 0.5 * ((4.0 - 3.0 * t) * t + 1.0) * t * value);
  add_to_sample(transmit, entry + 1, 0.5 * (t - 1.0) * t * t * value);
#endif
}

void main() {
  int lane = int(gl_LocalInvocationID.x);
  int receiver = int(gl_WorkGroupID.y);
  int first = int(gl_WorkGroupID.x) * BLOCK;
  int count = min(BLOCK, transmit_count - first);
  vec2 sums[OWN_BINS];
  for (int i = 0; i < OWN_BINS; ++i) sums[i] = vec2(0.0);
  for (int bin = lane; bin < 2 * BINS; bin += SPREAD_LANES) bins[bin] = 0;

  for (int begin = 0; begin < voxel_count; begin += run_voxels) {
    int exponent = scales[(first_voxel + begin) / run_voxels];
    int end = min(begin + run_voxels, voxel_count);
    barrier();
    for (int bound = begin + lane; bound < end; bound += SPREAD_LANES) {
      int voxel = first_voxel + bound;
      vec3 point = point_at(ivec3(voxel % grid_counts.x, voxel / grid_counts.x % grid_counts.y,
                                  voxel / grid_counts.x / grid_counts.y), bound);
      fit_window(point);
      enter_medium(point);
      float weight;
      float way_back = receive_path(first_receiver + receiver, point, weight);
      vec2 value = weight * image[bound];
      for (int t = 0; t < (weight > 0.0 ? count : 0); ++t) {
        float beam = transmit_weight(first_transmit + first + t, point);
        if (beam > 0.0) {
          float path = transmit_path(first_transmit + first + t, point) + way_back;
          spread(t, path, beam * complex_product(value, phasor(-path * cycles_per_unit)));
        }
      }
    }
    barrier();
    for (int i = 0; i < OWN_BINS; ++i) {
      int bin = lane + i * SPREAD_LANES;
      if (bin < BINS) {
        sums[i] += ldexp(vec2(bins[bin], bins[BINS + bin]), ivec2(-exponent));
        bins[bin] = 0;
        bins[BINS + bin] = 0;
      }
    }
  }

  for (int i = 0; i < OWN_BINS; ++i) {
    int bin = lane + i * SPREAD_LANES;
    int n = first_sample + bin % SPAN;
    if (bin / SPAN < count && n < samples) {
      int place = (first_row + receiver * transmit_count + first + bin / SPAN) * samples + n;
      rows[place] = first_voxel == 0 ? sums[i] : sums[i] + rows[place];
    }
  }
}
