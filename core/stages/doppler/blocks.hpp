// A grid as overlapping blocks. Pure functions.
#pragma once

#include "core/model/grid.hpp"

namespace glbeam {

struct Blocks {
  struct Block {
    VoxelBox box;
    glm::ivec3 first_shares{0};  ///< Where those along each index start.
  };
  std::vector<Block> blocks;  ///< All of one size.
  /// A voxel's share in a block is the product of one of these for each index. Its shares sum to 1.
  std::vector<float> shares;
};

/// They have up to `side` voxels along each index, and overlap by half or more.
Blocks overlapping_blocks(const Grid& grid, int side);

}  // namespace glbeam
