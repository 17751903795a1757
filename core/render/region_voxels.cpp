#include "core/render/region_voxels.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "core/render/sector_frame.hpp"

namespace glbeam::render {
namespace {

std::vector<glm::vec4> sector_voxels_within(const Region& region, const Scene& scene) {
  const Grid& grid = scene.envelope.grid();
  const GridFrame frame(scene.box());
  const Vec3 centre = frame.world(frame.index(region.centre));
  // The distance is the last index, so each line meets the region in one run of voxels.
  const int along = grid.dimensions() - 1;
  const int lines = static_cast<int>(grid.voxels() / grid.counts.at(along));
  const double step = grid.step(along).z;
  std::vector<glm::vec4> indices;
  for (int line = 0; line < lines; ++line) {
    Vec3 index(grid.box().index(line));
    const Vec3 start = position_between(grid, index);
    index[along] = 1;
    const Vec3 direction = (position_between(grid, index) - start) / std::abs(step);
    const double nearest = glm::dot(centre - start, direction);
    const Vec3 miss = across(centre - start, direction);
    const double square = region.radius * region.radius - glm::dot(miss, miss);
    if (square < 0) continue;
    const double first = std::max(std::ceil((nearest - std::sqrt(square)) / std::abs(step)), 0.0);
    const double last = std::min((nearest + std::sqrt(square)) / std::abs(step), grid.counts.at(along) - 1.0);
    for (index[along] = first; index[along] <= last; ++index[along]) {
      if (!region.half_widths || region.holds(position_between(grid, index) - centre))
        indices.emplace_back(index, 0);
    }
  }
  const std::size_t stride = indices.size() / most_points + 1;
  std::vector<glm::vec4> kept;
  for (std::size_t voxel = 0; voxel < indices.size(); voxel += stride) kept.push_back(indices[voxel]);
  return kept;
}

/// From its centre, along each index.
Vec3 reach_of(const Region& region, const GridFrame& frame) {
  Vec3 squares(0);
  Vec3 sides(0);
  for (const Vec3& axis : {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)}) {
    squares += frame.index_shift(axis) * frame.index_shift(axis);
    sides += glm::abs(frame.index_shift(axis * region.half_widths.value_or(Vec3(0))));
  }
  return region.half_widths ? sides : glm::sqrt(squares) * region.radius;
}

}  // namespace

std::vector<glm::vec4> voxels_within(const Region& region, const Scene& scene) {
  if (scene.is_scanned()) return sector_voxels_within(region, scene);
  const Grid& grid = scene.envelope.grid();
  const GridFrame frame(grid);
  const Vec3 reach = reach_of(region, frame);
  const Vec3 centre = frame.index(region.centre);
  // Inwards, so that no stride steps over a rectangle that is one voxel thick.
  const glm::ivec3 low(glm::clamp(glm::ceil(centre - reach - 1e-3), Vec3(0), frame.last()));
  const glm::ivec3 high(glm::clamp(glm::ceil(centre + reach), Vec3(0), frame.last()));
  int stride = 1;
  const auto box_voxels = [&] {
    const glm::ivec3 size = (high - low) / stride + 1;
    return size.x * size.y * size.z;
  };
  while (box_voxels() > most_points) ++stride;

  std::vector<glm::vec4> indices;
  for (int k = low.z; k <= high.z; k += stride) {
    for (int j = low.y; j <= high.y; j += stride) {
      for (int i = low.x; i <= high.x; i += stride) {
        if (region.holds(frame.world_shift(Vec3(i, j, k) - centre))) indices.emplace_back(i, j, k, 0);
      }
    }
  }
  if (!scene.sector) return indices;
  const SectorFrame sector(*scene.sector);
  std::erase_if(indices, [&](const glm::vec4& index) { return !sector.contains(frame.world(Vec3(index))); });
  return indices;
}

}  // namespace glbeam::render
