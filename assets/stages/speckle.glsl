// The envelope of fully developed speckle has this variance over its squared mean.
const float SPECKLE_VARIANCE = 4.0 / PI - 1.0;

void main() {
  // At most 7 samples along each axis, however fine the grid.
  ivec3 half_width = ivec3(radius / max(spacing, 1e-9) + 0.5) * ivec3(greaterThan(spacing, vec3(0.0)));
  ivec3 stride = max((half_width + 2) / 3, 1);
  ivec3 steps = half_width / stride;

  float own = length(image(0, 0, 0));
  float count = 0.0;
  float mean = 0.0;
  float squares = 0.0;
  for (int z = -steps.z; z <= steps.z; ++z) {
    for (int y = -steps.y; y <= steps.y; ++y) {
      for (int x = -steps.x; x <= steps.x; ++x) {
        float envelope = length(image(x * stride.x, y * stride.y, z * stride.z));
        count += 1.0;
        mean += envelope;
        squares += envelope * envelope;
      }
    }
  }
  mean /= count;
  float variance = max(squares / count - mean * mean, 0.0);
  float kept = variance > 0.0 ? max(1.0 - strength * SPECKLE_VARIANCE * mean * mean / variance, 0.0) : 0.0;
  smoothed = mix(mean, own, kept);
  variation = mean > 0.0 ? sqrt(variance) / mean : 0.0;
}
