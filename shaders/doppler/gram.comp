// The lower triangle of the Gram matrix, sum over voxels of x[i] conj(x[j]), for one run of a page's voxels.
// A workgroup takes a square of the matrix and stages the frames of its two sides in shared memory; an invocation
// keeps 4 x 4 entries in registers.
//
// Blood 60 dB under tissue lies in the sixth digit of these sums. So no float sum has more than a few dozen terms,
// and fold.comp adds the runs with twice the digits.

#include "doppler/page.glsl"

const int SPAN = 8;
const int OWN = GRAM_SIDE / SPAN;

int staged_at(int side, int frame, int voxel) { return (side * GRAM_SIDE + frame) * (GRAM_STAGE + 1) + voxel; }

void stage(ivec2 corner, int first_voxel, float scale) {
  int column = int(gl_LocalInvocationIndex) % GRAM_STAGE;
  int side = int(gl_LocalInvocationIndex) / GRAM_STAGE;
  int voxel = first_voxel + column;
  for (int row = 0; row < GRAM_SIDE; ++row) {
    vec2 value = samples[row_start(min(corner[side] + row, FRAMES - 1)) + min(voxel, PAGE_VOXELS - 1)];
    staged[staged_at(side, row, column)] = voxel < PAGE_VOXELS ? value * scale : vec2(0.0);
  }
}

void main() {
  ivec2 corner = ivec2(gl_WorkGroupID.xy) * GRAM_SIDE;
  if (corner.x > corner.y) return;
  ivec2 own = ivec2(gl_LocalInvocationID.xy);
  int run = int(gl_WorkGroupID.z);
  float scale = page_scale();

  vec2 totals[OWN * OWN];
  for (int entry = 0; entry < OWN * OWN; ++entry) totals[entry] = vec2(0.0);
  for (int first = run * run_voxels; first < min((run + 1) * run_voxels, PAGE_VOXELS); first += GRAM_STAGE) {
    stage(corner, first, scale);
    barrier();
    vec2 sums[OWN * OWN];
    for (int entry = 0; entry < OWN * OWN; ++entry) sums[entry] = vec2(0.0);
    for (int voxel = 0; voxel < GRAM_STAGE; ++voxel) {
      vec2 columns[OWN];
      for (int b = 0; b < OWN; ++b) columns[b] = staged[staged_at(0, own.x + b * SPAN, voxel)];
      for (int a = 0; a < OWN; ++a) {
        vec2 row = staged[staged_at(1, own.y + a * SPAN, voxel)];
        for (int b = 0; b < OWN; ++b) sums[a * OWN + b] += conjugate_product(row, columns[b]);
      }
    }
    for (int entry = 0; entry < OWN * OWN; ++entry) totals[entry] += sums[entry];
    barrier();
  }

  for (int entry = 0; entry < OWN * OWN; ++entry) {
    ivec2 at = corner + own + ivec2(entry % OWN, entry / OWN) * SPAN;
    if (at.x <= at.y && at.y < FRAMES) partials[(run * FRAMES + at.y) * FRAMES + at.x] = totals[entry];
  }
}
