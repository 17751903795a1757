// Fits a Gaussian of any widths and tilt to the patch round each maximum, by least squares. Its log is a quadric, so
// the first fit is one to the levels, weighted by brightness; Gauss-Newton steps then fit the amplitudes themselves.
//
// A patch is as wide as its spot. Its samples are a multiple of `spacing` voxels apart, and at most `reach` of them
// lie to each side.

// Arrays stay in registers only if the loops that index them are unrolled.
#pragma optionNV(unroll all)

// 1, x, y, xx, yy, xy and, in a volume, z, zz, xz, yz. They go by fours, since llvmpipe would count the turns of a
// loop over them against its limit.
#define TERMS (DIMENSIONS == 2 ? 6 : 10)

const int rounds = 3;
// In octaves from the maximum. Without it, the equations of a spot within one voxel would be singular.
const float lowest_level = -7.0;
// Beyond this part of the maximum, a patch would gain more noise than bubble.
const float patch_edge = 0.45;
// Of the amplitude. Plain least squares has 2, with which the tails of a real spot pull it towards its voxel.
const float weight_exponent = 2.5;

int place;
float top;
// The normal equations, of which only the blocks on and above the diagonal are filled.
mat4 blocks[9];
mat3x4 quadric;

#define NORMAL(row, column) blocks[(row) / 4 * 3 + (column) / 4][(column) % 4][(row) % 4]
#define QUADRIC(term) quadric[(term) / 4][(term) % 4]

float level_at(ivec3 offset) {
  return max(levels[place + (offset.z * counts.y + offset.y) * counts.x + offset.x] - top, lowest_level);
}

// In steps of `along`.
int spot_radius(ivec3 along, int most) {
  int radius = 1;
  while (radius < most && exp2(level_at(along * radius)) + exp2(level_at(-along * radius)) > 2 * patch_edge) ++radius;
  return min(radius, most);
}

mat3x4 terms_at(vec3 at) {
  return mat3x4(1, at.x, at.y, at.x * at.x, at.y * at.y, at.x * at.y, at.z, at.z * at.z, at.x * at.z, at.y * at.z, 0, 0);
}

void add_sample(mat3x4 terms, float level, float expected) {
  mat3x4 weighted = terms * exp2(weight_exponent * expected);
  quadric += weighted * (expected + (exp2(level - expected) - 1) / log(2.0));
  blocks[0] += outerProduct(weighted[0], terms[0]);
  blocks[1] += outerProduct(weighted[0], terms[1]);
  blocks[4] += outerProduct(weighted[1], terms[1]);
#if DIMENSIONS == 3
  blocks[2] += outerProduct(weighted[0], terms[2]);
  blocks[5] += outerProduct(weighted[1], terms[2]);
  blocks[8] += outerProduct(weighted[2], terms[2]);
#endif
}

// The matrix is positive definite, so it needs no pivoting.
void solve() {
  for (int pivot = 0; pivot < TERMS; ++pivot) {
    for (int row = pivot + 1; row < TERMS; ++row) {
      float factor = NORMAL(pivot, row) / NORMAL(pivot, pivot);
      for (int column = row; column < TERMS; ++column) NORMAL(row, column) -= factor * NORMAL(pivot, column);
      QUADRIC(row) -= factor * QUADRIC(pivot);
    }
  }
  for (int row = TERMS - 1; row >= 0; --row) {
    for (int column = row + 1; column < TERMS; ++column) QUADRIC(row) -= NORMAL(row, column) * QUADRIC(column);
    QUADRIC(row) /= NORMAL(row, row);
  }
}

void main() {
  int item = int(gl_GlobalInvocationID.x);
  if (item >= count) return;
  place = places[first + item];
  top = levels[place];
  ivec3 index = ivec3(place, place / counts.x, place / counts.x / counts.y) % counts;
  ivec3 most = min(4 * reach, min(index, counts - 1 - index) / spacing);
  ivec3 radius = ivec3(spot_radius(ivec3(spacing.x, 0, 0), most.x), spot_radius(ivec3(0, spacing.y, 0), most.y),
                       spot_radius(ivec3(0, 0, spacing.z), most.z));
  ivec3 thinning = max(radius - 1, 0) / max(reach, 1) + 1;
  ivec3 sides = radius / thinning;
  ivec3 apart = thinning * spacing;

  float highest = 0.0;
  quadric = mat3x4(0);
  for (int done = 0; done < rounds; ++done) {
    mat3x4 earlier = quadric;
    quadric = mat3x4(0);
    for (int block = 0; block < 9; ++block) blocks[block] = mat4(0);
    for (int z = -sides.z; z <= sides.z; ++z) {
      for (int y = -sides.y; y <= sides.y; ++y) {
        for (int x = -sides.x; x <= sides.x; ++x) {
          float level = level_at(ivec3(x, y, z) * apart);
          highest = max(highest, level);
          mat3x4 terms = terms_at(vec3(x, y, DIMENSIONS == 2 ? 0 : z));
          float fitted = dot(earlier[0], terms[0]) + dot(earlier[1], terms[1]) + dot(earlier[2], terms[2]);
          add_sample(terms, level, clamp(done == 0 ? level : fitted, lowest_level, 1.0));
        }
      }
    }
    solve();
  }

  vec3 slope = vec3(QUADRIC(1), QUADRIC(2), QUADRIC(6));
  mat3 curvature = -mat3(2 * QUADRIC(3), QUADRIC(5), QUADRIC(8), QUADRIC(5), 2 * QUADRIC(4), QUADRIC(9), QUADRIC(8),
                         QUADRIC(9), DIMENSIONS == 2 ? -1.0 : 2 * QUADRIC(7));
  vec3 shift = inverse(curvature) * slope;
  // A maximum with a higher sample in its patch is only noise on the side of a spot.
  bool is_peak = highest == 0 && curvature[0][0] > 0 && determinant(mat2(curvature)) > 0 &&
                 determinant(curvature) > 0 && all(lessThanEqual(abs(shift), vec3(sides)));
  vec3 widths = inversesqrt(log(2.0) * vec3(curvature[0][0], curvature[1][1], curvature[2][2]));

  fits[item].shift = shift * vec3(apart);
  fits[item].place = place;
  fits[item].widths = is_peak ? widths * vec3(apart) : vec3(0);
  fits[item].level = top;
}
