// Delay-and-sum that keeps each receiver apart, a tile of the grid at a time, and what then makes an image of
// each tile.
#pragma once

#include "core/stages/beamform/plan.hpp"
#include "core/stages/beamform/records.hpp"

namespace glbeam {

/// Both are [voxel][receiver]. The values lack the window, and are zero where it is.
inline const BufferRange delayed_values{"delayed channels"};
inline const BufferRange delayed_weights{"weights of delayed channels"};

/// Voxels that follow each other in the image, and the box of those whose channels they need.
struct ChannelTile {
  VoxelBox voxels;  ///< Within the box.
  Grid box;
  std::size_t first_output = 0;
};

/// Some of a tile's voxels, for one dispatch.
struct TileRun {
  int first = 0;
  int count = 0;
  BufferRange image;
  int first_output = 0;  ///< Within that.
};

std::vector<TileRun> tile_runs(const ChannelTile& tile, std::size_t voxel_bytes, double most_voxels);

/// `box` with its neighbours along an index, as far as `all` has them.
VoxelBox widened(VoxelBox box, int index, int reach, const VoxelBox& all);

/// The voxels whose channels are held at once.
std::size_t most_tile_voxels(int receivers, const DeviceLimits& limits);

void plan_delayed_channels(const PlanRequest& request, const std::vector<Chunk>& chunks, Plan& plan,
                           Records& records, Steps& first_steps);

}  // namespace glbeam
