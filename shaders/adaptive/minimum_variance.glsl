// With the covariance R = C C^H, the result is aperture (C^-1 ones)^H (C^-1 mean) / |C^-1 ones|^2. Both vectors are
// factorized as two more rows of the matrix, so nothing is solved backwards.
//
// The lower triangle lies column by column, so that neighbouring invocations read neighbouring entries. Columns stay
// unnormalised, with the inverse pivots in `factors`, which leaves one barrier a column.

int size;  // Of a sub-array.

int entry(int i, int j) { return j * (size + 2) - j * (j + 1) / 2 + i; }

#if SHARED_MATRIX
#define MATRIX(i, j) own_matrix[entry(i, j)]
#define meet() barrier()
#else
#define MATRIX(i, j) matrices[int(gl_WorkGroupID.x) * MATRIX_ENTRIES + entry(i, j)]
#define meet() memoryBarrierBuffer(); barrier()
#endif

// An invocation walks down a diagonal, along which each sum differs from the last by a product in and one out.
void add_covariance(bool is_first) {
  int runs = aperture - size + 1;
  for (int lag = lane; lag < size; lag += LANES) {
    vec2 sum = vec2(0.0);
    for (int run = 0; run < runs - 1; ++run) sum += correlation(row[run + lag], row[run]);
    for (int j = 0; j < size - lag; ++j) {
      sum += correlation(row[runs - 1 + j + lag], row[runs - 1 + j]);
      MATRIX(j + lag, j) = is_first ? sum : sum + MATRIX(j + lag, j);
      sum -= correlation(row[j + lag], row[j]);
    }
  }
}

void add_vectors() {
  int runs = aperture - size + 1;
  for (int j = lane; j < size; j += LANES) {
    vec2 sum = vec2(0.0);
    for (int run = 0; run < runs; ++run) sum += row[run + j];
    MATRIX(size, j) = vec2(1.0, 0.0);
    MATRIX(size + 1, j) = vec2(sum.x, -sum.y) / float(runs);
  }
}

vec2 beamform() {
  for (int depth = depths.x; depth <= depths.y; ++depth) {
    barrier();
    for (int i = lane; i < aperture; i += LANES) row[i] = channel_at(depth, i);
    barrier();
    add_covariance(depth == depths.x);
    if (depth == 0) add_vectors();
  }
  meet();
  float trace = 0.0;
  for (int j = lane; j < size; j += LANES) trace += MATRIX(j, j).x;
  // Silence would leave nothing to divide by.
  float added = max(loading * total(vec4(trace)).x / float(size), 1e-30);

  for (int j = 0; j < size; ++j) {
    for (int i = j + lane; i < size + 2; i += LANES) {
      vec2 value = MATRIX(i, j);
      for (int k = 0; k < j; ++k) value -= correlation(MATRIX(i, k), factors[k] * MATRIX(j, k));
      MATRIX(i, j) = value;
      // No pivot is under the loading, but for rounding.
      if (i == j) factors[j] = 1.0 / (max(value.x, 0.0) + added);
    }
    meet();
  }
  vec3 sums = vec3(0.0);
  for (int j = lane; j < size; j += LANES) {
    vec2 ones = MATRIX(size, j);
    sums += factors[j] * added * vec3(correlation(ones, MATRIX(size + 1, j)), dot(ones, ones));
  }
  sums = total(vec4(sums, 0.0)).xyz;
  return float(aperture) * sums.xy / sums.z;
}
