// Cuts a grid into workgroup tiles, and those into submissions.
#pragma once

#include "core/stages/beamform/plan.hpp"

namespace glbeam {

/// The same voxels in the same order, with the indices that have one point moved to the end.
Grid squeezed(const Grid& grid);

/// Adjacent tiles, and the voxels that must be bound for them, over all frames.
struct TileRange {
  int first = 0;
  int count = 0;
  std::size_t first_voxel = 0;
  std::size_t voxels = 0;
  double terms = 0;
};

/// Covers the sum's grid, each range within a storage block and, unless it is one tile, within a
/// submission.
std::vector<TileRange> tile_ranges(const Plan& plan, const PartialSum& sum, const DeviceLimits& limits);

/// Those of a partial sum's buffers that hold something for each voxel.
struct SumBuffers {
  BufferRange voxels;
  std::optional<BufferRange> carried;
  std::optional<BufferRange> points;
  std::optional<BufferRange> weights;
};

void add_sum_passes(const PartialSum& sum, const SumBuffers& buffers, const DeviceLimits& limits, Plan& plan);

/// The bytes that one voxel takes in the largest buffer that is bound by voxel.
inline std::size_t bound_voxel_bytes(const BeamformShader& shader) {
  return shader.beamformer == Beamformer::das && shader.grid_kind != GridKind::list ? 8 : 16;
}

}  // namespace glbeam
