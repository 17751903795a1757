// Cuts the factorized sum into batches whose windows fit the memory. Any cut gives the same image.
#pragma once

#include "core/stages/factorized/design.hpp"

namespace glbeam::factorized {

/// Some voxels and frames of one slab.
struct Part {
  const Slab* slab = nullptr;
  VoxelBox voxels;  ///< In the slab.
  int first_frame = 0;
  int frames = 1;

  /// The boxes of that size that hold its voxels.
  [[nodiscard]] VoxelBox boxes(glm::ivec3 size) const;
};

/// The entries of one box's table of delays.
int box_delays(glm::ivec3 counts);
/// The samples of all of one box's windows.
std::size_t box_samples(const Level& level);

struct PartLimits {
  std::size_t samples = 0;         ///< Of the three buffers of windows together,
  std::size_t buffer_samples = 0;  ///< and of each.
  std::size_t delays = 0;
  int frame_block = 1;  ///< Frames are parted in multiples of this.
};

/// Covers `region` of the grid. A batch exceeds the limits only if one of the smallest boxes does.
std::vector<std::vector<Part>> batches_of(const Design& design, const VoxelBox& region, int frames,
                                          const PartLimits& limits);

}  // namespace glbeam::factorized
