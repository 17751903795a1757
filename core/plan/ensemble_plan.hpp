// How an ensemble of images is kept on a device. A pure function, as the plan of beamforming is.
#pragma once

#include <vector>

#include "core/model/recipe.hpp"
#include "generated/device.hpp"

namespace glbeam {

/// Voxels that follow each other in the whole grid, and form a grid themselves.
struct GridTile {
  Grid grid;
  std::size_t first_voxel = 0;
  bool operator==(const GridTile&) const = default;
};

/// The device holds one tile at a time, cut into pages that each fit a storage block and a submission.
struct EnsemblePlan {
  Grid grid;
  std::vector<GridTile> tiles;  ///< One, unless memory forces more. The first is the largest.
  int frames = 0;
  int rows = 0;  ///< Frames that a page has room for.
  int page_voxels = 0;
  int run_voxels = 0;  ///< Of one float32 part of the Gram matrix.
  std::size_t gram_bytes = 0;
  std::size_t beamforming_bytes = 0;  ///< The memory that is left for beamforming.

  [[nodiscard]] int pages(const GridTile& tile) const;
  [[nodiscard]] std::size_t page_bytes() const;
  /// For the parts of a page's Gram matrix, or for its projections.
  [[nodiscard]] std::size_t scratch_bytes() const;
  /// All that the ensemble takes, with its results.
  [[nodiscard]] std::size_t bytes() const;

  bool operator==(const EnsemblePlan&) const = default;
};

/// With room for `ahead` more frames if that needs no tiles. Throws an InputError if memory is too small.
EnsemblePlan plan_ensemble(const Recipe& recipe, const DeviceLimits& limits, int frames, int ahead = 0);

/// Covers `grid` in order with tiles of at most `most_voxels`.
std::vector<GridTile> cut_into_tiles(const Grid& grid, std::size_t most_voxels);

}  // namespace glbeam
