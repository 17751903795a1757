#include "core/stages/beamform/tiles.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "core/model/arithmetic.hpp"

namespace glbeam {

Grid squeezed(const Grid& grid) {
  Grid result{.origin = grid.origin};
  int kept = 0;
  for (int index = 0; index < 3; ++index) {
    if (grid.counts[index] == 1) continue;
    result.counts[kept] = grid.counts[index];
    result.edges[kept++] = grid.edges[index];
  }
  return result;
}

std::vector<TileRange> tile_ranges(const Plan& plan, const PartialSum& sum, const DeviceLimits& limits) {
  const glm::ivec3 counts = sum.uniforms.grid_counts;
  const glm::ivec3 size(sum.shader.tile_x, sum.shader.tile_y, 1);
  const glm::ivec3 tiles = (counts + size - 1) / size;
  const int total = tiles.x * tiles.y * tiles.z;
  const auto voxel_of = [&](int tile, const glm::ivec3& within) {
    const glm::ivec3 corner =
        glm::ivec3(tile % tiles.x, tile / tiles.x % tiles.y, tile / (tiles.x * tiles.y)) * size;
    const glm::ivec3 index = glm::min(corner + within, counts - 1);
    return (static_cast<std::size_t>(index.z) * counts.y + index.y) * counts.x + index.x;
  };

  const double tile_terms = sum.terms_per_voxel * size.x * size.y * size.z;
  const int most = static_cast<int>(
      std::clamp(static_cast<double>(limits.submission_terms) / tile_terms, 1.0, double{most_groups}));
  const int share = even_share(total, most);
  const std::size_t most_voxels = limits.storage_block_bytes / bound_voxel_bytes(sum.shader.beamformer);

  std::vector<TileRange> ranges;
  for (int first = 0; first < total; first += ranges.back().count) {
    TileRange range{first, std::min(share, total - first),
                    voxel_of(first, {0, 0, 0}) / aligned_voxels * aligned_voxels};
    while (true) {
      range.voxels = voxel_of(first + range.count - 1, size - 1) + 1 - range.first_voxel +
                     (plan.frames - 1) * plan.image_stride;
      if (range.voxels <= most_voxels || range.count == 1) break;
      range.count /= 2;
    }
    range.terms = tile_terms * range.count;
    ranges.push_back(range);
  }
  return ranges;
}

}  // namespace glbeam
