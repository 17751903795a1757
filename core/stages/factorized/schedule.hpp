// Which index to merge in which boxes, and what that costs.
#pragma once

#include "core/stages/factorized/survey.hpp"
#include "generated/factorized.hpp"

namespace glbeam::factorized {

/// What the design must know of the shaders. It is the same on every device.
struct KernelShape {
  int merge_taps = 7;
  int finish_taps = 3;
  bool for_ensembles = false;

  /// How much farther than its samples a merge reads, either way.
  [[nodiscard]] double merge_margin() const { return (merge_taps - 1 + merge_load) / 2.0; }
  [[nodiscard]] double finish_margin() const { return finish_taps / 2.0; }
};

/// The length of a window for samples up to so far from its middle: a whole number of a merge's runs.
int window_for(double reach);

/// The traces of each box of one size, after a merge.
struct Level {
  int index = 0;       ///< That was merged.
  glm::ivec3 size{1};  ///< Powers of two.
  glm::ivec3 counts{1};
  int window = 0;
};

// Costs are seconds on an H100 at fast precision, for one frame; see docs/factorized.md.

double merge_cost(const Level& level, glm::ivec3 input_counts, double boxes, const KernelShape& shape);
double finish_cost(glm::ivec3 counts, double voxels, bool lattice, const KernelShape& shape);
/// Of a slab with these levels.
double slab_cost(std::span<const Level> levels, const Aperture& aperture, const Survey& survey,
                 const KernelShape& shape);
double direct_cost(const Aperture& aperture, const Survey& survey);

glm::ivec3 box_counts(glm::ivec3 voxels, glm::ivec3 size);

/// The cheapest levels, by the survey's guesses at their counts. None if no merge pays.
std::vector<Level> choose_schedule(const Aperture& aperture, const Survey& survey, const KernelShape& shape);

/// A merge must leave no more than this part of its index.
inline constexpr double most_kept = 0.85;

}  // namespace glbeam::factorized
