// The adjoint of delay-and-sum: each voxel is added to the samples that it would read. `rows` is
// [receiver][transmit][sample]. A workgroup owns SPAN samples of one receiver and BLOCK transmits.
//
// Core OpenGL has no atomic floats, and their order would show in the result. So a run of voxels is summed as integers
// in shared memory, at a scale at which even all of them in one sample would fit, and then added to floats in
// registers. Voxels run fastest in depth, so that neighbouring invocations seldom meet in a sample.
#pragma optionNV(unroll all)
#define HALF_ARITHMETIC 0
#include "generated/adjoint.glsl"
#include "generated/model.glsl"
#include "generated/beamform.glsl"
#include "complex.glsl"
#include "beamform/locate.glsl"
#include "beamform/paths.glsl"
#include "beamform/points.glsl"

const int ROW_BINS = SPAN + 2 * SPREAD_MARGIN;
const int OWN_BINS = (BLOCK * ROW_BINS + LANES - 1) / LANES;

int lane = int(gl_LocalInvocationID.x);
int first_sample = int(gl_WorkGroupID.z) * SPAN;

// Neighbours often do meet. So every other one takes the imaginary part first, which lies in another bank.
bool swaps = (lane & 1) != 0;
ivec2 part_starts = (swaps ? ivec2(REAL_BINS, 0) : ivec2(0, REAL_BINS)) + SPREAD_MARGIN - first_sample;

void add_to_sample(int transmit, int n, vec2 value) {
  ivec2 whole = ivec2(roundEven(value));
  atomicAdd(bins[transmit * ROW_BINS + part_starts.x + n], whole.x);
  atomicAdd(bins[transmit * ROW_BINS + part_starts.y + n], whole.y);
}

// Whether the samples from `before` before `n` to `after` after it all exist, and one is this workgroup's.
bool reaches(int n, int before, int after) {
  return n >= max(before, first_sample - after) && n < min(samples - after, first_sample + SPAN + before);
}

// An entry lies between the sample before it and its own; see packed_traces.glsl.
void spread(int transmit, float path, vec2 value) {
  float fraction;
  int entry = int(locate(path, fraction) - ROUNDER_BITS);
  float t = fraction + 0.5;
  if (swaps) value = value.yx;
#if INTERPOLATION == Interpolation_nearest
  int n = fraction < 0.0 ? entry - 1 : entry;
  if (entry >= 1 && reaches(n, 0, 0)) add_to_sample(transmit, n, value);
#elif INTERPOLATION == Interpolation_linear
  if (!reaches(entry, 1, 0)) return;
  add_to_sample(transmit, entry - 1, (1.0 - t) * value);
  add_to_sample(transmit, entry, t * value);
#else
  if (!reaches(entry, 2, 1)) return;
  add_to_sample(transmit, entry - 2, 0.5 * ((2.0 - t) * t - 1.0) * t * value);
  add_to_sample(transmit, entry - 1, 0.5 * ((3.0 * t - 5.0) * t * t + 2.0) * value);
  add_to_sample(transmit, entry, 0.5 * ((4.0 - 3.0 * t) * t + 1.0) * t * value);
  add_to_sample(transmit, entry + 1, 0.5 * (t - 1.0) * t * t * value);
#endif
}

// Plane waves are few numbers, which stay in registers.
#if PATHS == Paths_planes && LAYERS == 0
vec4 planes[BLOCK];

void keep_transmits(int first, int count) {
  for (int t = 0; t < BLOCK; ++t) {
    int transmit = first + min(t, count - 1);
    planes[t] = vec4(transmits[transmit].direction, transmits[transmit].offset);
  }
}

float way_there(int t, int transmit, vec3 point) { return planes[t].w + dot(point, planes[t].xyz); }
#else
void keep_transmits(int first, int count) {}
float way_there(int t, int transmit, vec3 point) { return transmit_path(transmit, point); }
#endif

void main() {
  int receiver = int(gl_WorkGroupID.y);
  int first = int(gl_WorkGroupID.x) * BLOCK;
  int count = min(BLOCK, transmit_count - first);
  vec3 position = receivers[first_receiver + receiver].position;
  keep_transmits(first_transmit + first, count);
  vec2 sums[OWN_BINS];
  for (int i = 0; i < OWN_BINS; ++i) sums[i] = vec2(0.0);
  for (int bin = lane; bin < 2 * REAL_BINS; bin += LANES) bins[bin] = 0;

  for (int begin = 0; begin < voxel_count; begin += run_voxels) {
    int exponent = scales[(first_voxel + begin) / run_voxels];
    int end = min(begin + run_voxels, voxel_count);
    barrier();
    for (int bound = begin + lane; bound < end; bound += LANES) {
      uint voxel = uint(first_voxel + bound);
      vec3 point = point_at(ivec3(voxel % LINE_VOXELS, voxel / LINE_VOXELS % LINES, voxel / LINE_VOXELS / LINES), bound);
      fit_window(point);
      enter_medium(point);
      float weight;
      float way_back = receive_path(first_receiver + receiver, position, point, weight);
      if (weight <= 0.0) continue;
      vec2 value = weight * image[bound];
      // Past the last transmit it repeats that, into bins that are dropped.
      for (int t = 0; t < BLOCK; ++t) {
        int transmit = first_transmit + first + min(t, count - 1);
        float beam = transmit_weight(transmit, point);
        if (beam > 0.0) {
          float path = way_there(t, transmit, point) + way_back;
          spread(t, path, beam * complex_product(value, phasor(-path * cycles_per_unit)));
        }
      }
    }
    barrier();
    vec2 scale = ldexp(vec2(1.0), -ivec2(exponent / 2, exponent - exponent / 2));  // It may not fit one float.
    for (int i = 0; i < OWN_BINS; ++i) {
      int bin = lane + i * LANES;
      if (bin < BLOCK * ROW_BINS) {
        sums[i] += (vec2(bins[bin], bins[REAL_BINS + bin]) * scale.x) * scale.y;
        bins[bin] = 0;
        bins[REAL_BINS + bin] = 0;
      }
    }
  }

  for (int i = 0; i < OWN_BINS; ++i) {
    int bin = lane + i * LANES;
    int own = bin % ROW_BINS - SPREAD_MARGIN;
    if (bin / ROW_BINS < count && own >= 0 && own < min(SPAN, samples - first_sample)) {
      int place = (first_row + receiver * transmit_count + first + bin / ROW_BINS) * samples + first_sample + own;
      rows[place] = first_voxel == 0 ? sums[i] : sums[i] + rows[place];
    }
  }
}
