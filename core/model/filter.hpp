#pragma once

#include <vector>

#include "core/model/geometry.hpp"

namespace glbeam {

/// The clock of a trace: sample n was taken at `start_time + n / rate`.
struct Sampling {
  double rate = 0;
  double start_time = 0;
  /// Complex samples were multiplied by exp(-j 2 pi mixing_frequency t) on that clock; 0 for RF, real or
  /// analytic.
  double mixing_frequency = 0;
  /// If not zero, real samples come in pairs, every 2 / rate, and the second follows the first by this time.
  double pair_gap = 0;
  bool operator==(const Sampling&) const = default;
};

/// Mixing, filtering and decimating in one step. With x a decoded trace, held at its end values beyond its
/// ends:
///
///   y[m] = exp(-j 2 pi shift t[m]) * sum over i of taps[i] * x[m * decimation + i - lead]
///
/// t[m] is the time of x[m * decimation]. The taps are designed about `lead`, so there is no delay to credit.
struct Filter {
  std::vector<Complex> taps{1.0};
  int lead = 0;
  int decimation = 1;
  double shift = 0;

  [[nodiscard]] int output_samples(int samples) const { return (samples + decimation - 1) / decimation; }
  [[nodiscard]] Sampling output_sampling(const Sampling& input) const {
    return {input.rate / decimation, input.start_time, input.mixing_frequency + shift};
  }
  bool operator==(const Filter&) const = default;
};

}  // namespace glbeam
