// How an ensemble of images is kept on a device. A pure function, as the plan of beamforming is.
#pragma once

#include <vector>

#include "core/model/grid.hpp"
#include "generated/device.hpp"

namespace glbeam {

/// The device holds one slab of the grid at a time, cut into pages that each fit a storage block and a
/// submission.
struct EnsemblePlan {
  Grid grid;
  std::vector<VoxelBox> slabs;  ///< One, unless memory forces more. The first is the largest.
  int frames = 0;
  int rows = 0;  ///< Frames that a page has room for.
  int page_voxels = 0;
  int run_voxels = 0;  ///< Of one float32 part of the Gram matrix.
  std::size_t gram_bytes = 0;
  std::size_t input_bytes = 0;  ///< The memory that is left for the stages before.
  int layers = 1;  ///< Ensembles that lie side by side. With several, two can be filtered at once.

  [[nodiscard]] int pages(const VoxelBox& slab) const;
  [[nodiscard]] int filters() const { return layers > 1 ? 2 : 1; }
  /// Of all layers.
  [[nodiscard]] std::size_t page_bytes() const;
  /// For the parts of a page's Gram matrix, or for its projections; of all filters.
  [[nodiscard]] std::size_t scratch_bytes() const;
  /// All that the ensemble takes, with its results.
  [[nodiscard]] std::size_t bytes() const;

  bool operator==(const EnsemblePlan&) const = default;
};

/// With room for `ahead` more frames if that needs no slabs. `other_bytes` are the caller's own. Throws an
/// InputError if memory is too small.
EnsemblePlan plan_ensemble(const Grid& grid, const DeviceLimits& limits, std::size_t least_input_bytes,
                           int frames, int ahead = 0, int layers = 1, std::size_t other_bytes = 0);

}  // namespace glbeam
