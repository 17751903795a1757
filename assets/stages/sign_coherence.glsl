// Signs are taken along the phase of the sum, so that the factor does not ripple with the carrier.
void main() {
  vec2 sum = vec2(0.0);
  for (int r = 0; r < receivers; ++r) sum += window(r) * channel(r);
  vec2 direction = sum / max(abs(sum.x) + abs(sum.y), 1e-37);

  float agreement = 0.0;
  float weights = 1e-30;
  for (int r = 0; r < receivers; ++r) {
    agreement += window(r) * sign(dot(channel(r), direction));
    weights += window(r);
  }
  float mean = agreement / weights;
  factor = pow(max(1.0 - sqrt(max(1.0 - mean * mean, 0.0)), 1e-30), power);
  weighted = factor * sum;
}
