// The factorized sum of one recipe on its whole grid: slabs, boxes, virtual elements and taps. It needs no
// context, and depends on no device, so that work can be split without changing the image.
#pragma once

#include <map>

#include "core/stages/factorized/schedule.hpp"
#include "core/stages/factorized/weights.hpp"

namespace glbeam {
namespace factorized {

struct Merge {
  Level level;
  MergeWeights weights;
  double reach = 0;  ///< The samples that later passes read lie within this of a window's middle.
};

struct Slab {
  VoxelBox voxels;
  std::vector<Merge> merges;
  double seconds = 0;
  double direct_seconds = 0;
};

/// Of one group.
struct Design {
  OrderedGroup group;
  Aperture aperture;
  std::vector<Slab> slabs;
};

/// For one frame, on an H100 at fast precision.
struct Prediction {
  double seconds = 0;
  double direct_seconds = 0;
  double error_db = 0;  ///< Relative RMS, against the ideal sum.
  bool merges = false;
};

}  // namespace factorized

class Factorization {
 public:
  /// The recipe must have no `obstacle`.
  explicit Factorization(const Recipe& recipe);

  /// Why that recipe has no factorized sum, whatever its grid, if it has none.
  static std::optional<std::string> obstacle(const Recipe& recipe);

  /// For the groups that are heard on the channels from `first` to `last`. It is made when first asked for.
  const std::vector<factorized::Design>& designs(int first = 0, int last = max_channels);
  factorized::Prediction prediction();

  [[nodiscard]] const Recipe& recipe() const { return recipe_; }
  [[nodiscard]] const factorized::Band& band() const { return band_; }
  [[nodiscard]] const factorized::KernelShape& shape() const { return shape_; }
  [[nodiscard]] const factorized::MergeTaps& merge_taps() const { return merge_taps_; }
  [[nodiscard]] const factorized::FinishTaps& finish_taps() const { return finish_taps_; }

 private:
  Recipe recipe_;
  factorized::Band band_;
  factorized::KernelShape shape_;
  factorized::MergeTaps merge_taps_;
  factorized::FinishTaps finish_taps_;
  std::map<std::pair<int, int>, std::vector<factorized::Design>> designs_;
};

}  // namespace glbeam
