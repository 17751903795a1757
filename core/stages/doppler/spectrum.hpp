// Spectral Doppler, in float64 on the CPU: a gate has few voxels.
#pragma once

#include <deque>
#include <span>

#include "core/stages/doppler/recipe.hpp"

namespace glbeam {

/// Takes a gate's frames one by one. Each run of `recipe.frames` is filtered by itself, so that all are
/// treated alike and no ensemble's end leaves a stripe; the runs overlap by three quarters.
class Spectrogram {
 public:
  /// Its filter is any but the SVD.
  explicit Spectrogram(const DopplerRecipe& recipe);

  [[nodiscard]] int step() const { return std::max(frames_ / 4, 1); }
  /// Of each bin, in cycles a frame, rising.
  [[nodiscard]] std::vector<double> frequencies() const;

  /// The power in each bin, as the mean over the voxels, if this frame ends a run. They sum to the signal's
  /// power.
  std::vector<double> add(std::vector<Complex> voxels);

 private:
  int frames_;
  std::vector<Complex>
      transform_;  ///< [bin][frame]: the filter, a Hann window and the Fourier transform in one.
  std::deque<std::vector<Complex>> latest_;
};

}  // namespace glbeam
