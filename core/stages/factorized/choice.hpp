// Which sum a recipe gets, and what the user should hear of that.
#pragma once

#include <deque>
#include <memory>

#include "core/stages/factorized/design.hpp"
#include "generated/device.hpp"

namespace glbeam {

/// Keeps the latest few designs, since the window goes to and fro between an image and its zoomed regions.
class SumChooser {
 public:
  /// Null for the direct sum. Throws an InputError that says why if `factorized` cannot be had.
  std::shared_ptr<Factorization> choose(const Recipe& recipe, Algorithm algorithm,
                                        const DeviceLimits& limits);

 private:
  std::shared_ptr<Factorization> factorization_of(const Recipe& recipe);

  std::deque<std::shared_ptr<Factorization>> latest_;
};

/// Of the direct sum of one frame, those outside the aperture too.
double term_count(const Recipe& recipe);

/// Short work does not. The number of frames has no say, so that all are summed alike.
bool repays_design(const Recipe& recipe, const DeviceLimits& limits);

/// What the factorized sum does otherwise than the settings say, or worse than it should.
std::vector<std::string> factorized_notes(Factorization& factorization);

/// For long work with the direct sum: a note, if the factorized one would be three times as fast.
std::optional<std::string> faster_sum_note(const Recipe& recipe);

}  // namespace glbeam
