// The sum, times the part of its energy that lies at the lowest spatial frequencies. So few need no FFT.

vec2 beamform() {
  vec4 sums = vec4(0.0);
  for (int i = lane; i < aperture; i += LANES) {
    row[i] = channel_at(0, i);
    sums += vec4(row[i], dot(row[i], row[i]), 0.0);
  }
  sums = total(sums);
  float low = dot(sums.xy, sums.xy);
  for (int frequency = 1; frequency <= gcf_cutoff; ++frequency) {
    vec4 both = vec4(0.0);  // At this frequency and its negative.
    for (int i = lane; i < aperture; i += LANES) {
      vec2 turn = phasor(float(frequency * i % aperture) / float(aperture));
      both += vec4(complex_product(row[i], turn), correlation(row[i], turn));
    }
    both = total(both);
    low += dot(both, both);
  }
  return 2 * gcf_cutoff + 1 >= aperture || sums.z == 0.0 ? sums.xy : sums.xy * (low / (float(aperture) * sums.z));
}
