// The mean of the normalised correlations over the short lags. `factors` holds 1 over each receiver's norm, then each
// lag's weight, so that a depth adds its products to one sum.

vec2 beamform() {
  int lags = BEAMFORMER == Beamformer_loc ? 1 : max(min(int(max_lag * float(aperture) + 0.501), aperture - 1), 1);
  for (int i = lane; i < aperture; i += LANES) {
    float energy = 0.0;
    for (int depth = depths.x; depth <= depths.y; ++depth) {
      vec2 value = channel_at(depth, i);
      energy += dot(value, value);
    }
    factors[i] = energy > 1e-36 ? inversesqrt(energy) : 0.0;
    factors[RECEIVERS + i] = 1.0 / float(lags * (aperture - i));
  }
  float sum = 0.0;
  for (int depth = depths.x; depth <= depths.y; ++depth) {
    barrier();
    for (int i = lane; i < aperture; i += LANES) row[i] = factors[i] * channel_at(depth, i);
    barrier();
    for (int i = lane; i < aperture; i += LANES) {
      vec2 partners = vec2(0.0);
      int last = min(lags, aperture - 1 - i);
      for (int lag = 1; lag <= last; ++lag) partners += factors[RECEIVERS + lag] * row[i + lag];
      sum += dot(row[i], partners);
    }
  }
  return total(vec4(sum)).xx;
}
