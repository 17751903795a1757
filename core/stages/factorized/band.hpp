// The spectrum of the filtered traces, and the least-squares interpolators for it.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <vector>

#include "core/model/recipe.hpp"

namespace glbeam::factorized {

/// Errors are powers, relative to the signal's.
struct MergeTaps {
  int count = 0;
  /// For each step of `tap_steps` a sample, over the samples of one load about the middle tap.
  std::vector<std::vector<double>> rows;
  double error = 0;
};

struct FinishTaps {
  int count = 0;
  /// For each tap of the first half, a polynomial in the term's distance from the middle of the taps.
  std::vector<glm::dvec4> series;
  /// See TraceFormat. Taps that smooth what was sharpened do about as well as two more.
  glm::dvec2 sharpening{0};
  double error = 0;
};

class Band {
 public:
  /// The pulse's, as a Gaussian on a floor or as a flat chirp, times the filter's response.
  explicit Band(const Recipe& recipe);

  /// The radio frequency, in cycles a sample, below which lies that part of the power.
  [[nodiscard]] double frequency(double part) const;

  /// Of linear interpolation, as a power.
  [[nodiscard]] double linear_error() const;

  /// The fewest taps that stay within `budget`, or else the most that the shaders take.
  [[nodiscard]] MergeTaps merge_taps(double budget) const;
  [[nodiscard]] FinishTaps finish_taps(double budget) const;

 private:
  [[nodiscard]] MergeTaps merge_taps_of(int count) const;
  [[nodiscard]] FinishTaps finish_taps_of(int count, glm::dvec2 sharpening) const;
  [[nodiscard]] FinishTaps sharpened_taps(int count) const;

  double carrier_ = 0;
  std::vector<double> below_;        ///< The part of the power up to each bin's upper edge, from -0.5 to 0.5.
  std::vector<double> correlation_;  ///< In steps of `tap_steps` a sample.
};

}  // namespace glbeam::factorized
