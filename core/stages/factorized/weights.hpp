// The weights with which a few elements stand for many.
#pragma once

#include "core/stages/factorized/survey.hpp"
#include "generated/factorized.hpp"

namespace glbeam::factorized {

struct MergeWeights {
  /// What one input adds to the outputs from `first` on. `first` grows by at most 1 from one to the next.
  struct Row {
    int first = 0;
    std::array<double, merge_band> weights{};
  };

  std::vector<double> places;  ///< Of the outputs.
  std::vector<Row> rows;       ///< For each input.
  double gain = 1;             ///< The weights are divided by this, so that no sum outgrows a half float.
  double error = 0;            ///< As a power, relative to the image's.
  double end_error = 0;        ///< At the worse of the slab's first and last depths.
};

struct WantedMerge {
  int index = 0;
  std::vector<double> inputs;  ///< Their places.
  glm::ivec3 size{1};          ///< Of the boxes.
  int guess = 0;               ///< At the number of outputs,
  int multiple = 1;            ///< which must be a multiple of this.
  double budget = 0;           ///< For the error,
  double end_budget = 0;       ///< and for that at the ends.
};

/// About the fewest virtual elements from whose delay-and-sum kernels those of the inputs follow, by least
/// squares. Nothing if that takes as many as the inputs. `aperture` has the real elements.
std::optional<MergeWeights> fit_merge(const Aperture& aperture, const Survey& survey,
                                      const WantedMerge& wanted);

}  // namespace glbeam::factorized
