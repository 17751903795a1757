void main() {
  float depth_cm = 100.0 * sound_speed * max(time, 0.0) / 2.0;
  float centre = center_frequency * max(1.0 - downshift * depth_cm, 0.25);
  // The traces are mixed down already, so the band lies at the difference.
  float cycles_a_sample = (centre - demodulation_frequency) / sampling_frequency;

  // A Gaussian, with its standard deviation in samples.
  float sigma = sqrt(2.0 * log(2.0)) / PI * sampling_frequency / (bandwidth * centre);
  int half_length = int(ceil(3.0 * sigma));
  float total = 0.0;
  for (int n = -half_length; n <= half_length; ++n) {
    float weight = exp(-0.5 * float(n * n) / (sigma * sigma));
    filtered += weight * complex_product(trace(n), phasor(-cycles_a_sample * float(n)));
    total += weight;
  }
  filtered /= total;
}
