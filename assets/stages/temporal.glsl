void main() {
  float mean = 0.0;
  float peak = 0.0;
  float squares = 0.0;
  for (int n = 0; n < frames; ++n) {
    float envelope = length(frame(n));
    // Welford's update, which keeps a small deviation from a large mean.
    float change = envelope - mean;
    mean += change / float(n + 1);
    squares += change * (envelope - mean);
    peak = max(peak, envelope);
  }
  if (statistic == Statistic_mean) filtered = mean;
  if (statistic == Statistic_maximum) filtered = peak;
  if (statistic == Statistic_deviation) filtered = sqrt(squares / float(frames));
}
