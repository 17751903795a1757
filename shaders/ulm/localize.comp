// Fits a Gaussian of any widths and tilt to the patch round each maximum: a quadric to its levels, by least squares.
// A level's noise goes as one over the amplitude, so the weights are powers.
//
// A patch has samples `spacing` voxels apart, and `reach` of them to each side.

// Arrays stay in registers only if the loops that index them are unrolled.
#pragma optionNV(unroll all)

// 1, x, y, xx, yy, xy and, in a volume, z, zz, xz, yz.
#define TERMS (DIMENSIONS == 2 ? 6 : 10)

// In octaves under the maximum. Without it, the equations of a spot within one voxel would be singular.
const float lowest_level = -7.0;

float normal[TERMS * TERMS];
float quadric[10];

void add_sample(vec3 at, float level) {
  float terms[10] =
      float[](1.0, at.x, at.y, at.x * at.x, at.y * at.y, at.x * at.y, at.z, at.z * at.z, at.x * at.z, at.y * at.z);
  float weight = exp2(2 * min(level, 0.0));
  for (int row = 0; row < TERMS; ++row) {
    for (int column = row; column < TERMS; ++column) normal[row * TERMS + column] += weight * terms[row] * terms[column];
    quadric[row] += weight * terms[row] * level;
  }
}

// The matrix is positive definite, so it needs no pivoting, and only its upper triangle.
void solve() {
  for (int pivot = 0; pivot < TERMS; ++pivot) {
    for (int row = pivot + 1; row < TERMS; ++row) {
      float factor = normal[pivot * TERMS + row] / normal[pivot * TERMS + pivot];
      for (int column = row; column < TERMS; ++column) normal[row * TERMS + column] -= factor * normal[pivot * TERMS + column];
      quadric[row] -= factor * quadric[pivot];
    }
  }
  for (int row = TERMS - 1; row >= 0; --row) {
    for (int column = row + 1; column < TERMS; ++column) quadric[row] -= normal[row * TERMS + column] * quadric[column];
    quadric[row] /= normal[row * TERMS + row];
  }
}

void main() {
  int item = int(gl_GlobalInvocationID.x);
  if (item >= count) return;
  int place = places[first + item];
  float top = levels[place];

  for (int entry = 0; entry < TERMS * TERMS; ++entry) normal[entry] = 0.0;
  for (int term = 0; term < 10; ++term) quadric[term] = 0.0;
  for (int z = -reach.z; z <= reach.z; ++z) {
    for (int y = -reach.y; y <= reach.y; ++y) {
      for (int x = -reach.x; x <= reach.x; ++x) {
        ivec3 offset = ivec3(x, y, z) * spacing;
        float level = levels[place + (offset.z * counts.y + offset.y) * counts.x + offset.x];
        add_sample(vec3(x, y, z), max(level - top, lowest_level));
      }
    }
  }
  solve();

  vec3 slope = vec3(quadric[1], quadric[2], quadric[6]);
  mat3 curvature = -mat3(2 * quadric[3], quadric[5], quadric[8], quadric[5], 2 * quadric[4], quadric[9], quadric[8],
                         quadric[9], DIMENSIONS == 2 ? -1.0 : 2 * quadric[7]);
  vec3 shift = inverse(curvature) * slope;
  bool is_peak = curvature[0][0] > 0 && determinant(mat2(curvature)) > 0 && determinant(curvature) > 0 &&
                 all(lessThan(abs(shift), vec3(1)));
  vec3 widths = inversesqrt(log(2.0) * vec3(curvature[0][0], curvature[1][1], curvature[2][2]));

  fits[item].shift = shift * vec3(spacing);
  fits[item].place = place;
  fits[item].widths = is_peak ? widths * vec3(spacing) : vec3(0);
  fits[item].level = top;
}
