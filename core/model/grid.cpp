#include "core/model/grid.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "core/model/arithmetic.hpp"

namespace glbeam {
namespace {

Vec3 position_at(const Grid& grid, const Vec3& coordinates) {
  if (grid.points) return grid.points->at(std::lround(coordinates.x));
  return grid.apex ? *grid.apex + coordinates.z * sector_direction(coordinates.x, coordinates.y)
                   : coordinates;
}

// In space, from the first voxel to the last along an index, through the middle of the grid.
Vec3 chord(const Grid& grid, int index) {
  if (!grid.points) return grid.step(index);
  glm::ivec3 first = grid.box().counts / 2;
  glm::ivec3 last = first;
  first[index] = 0;
  last[index] = grid.counts[index] - 1;
  return grid.position(grid.box().voxel(last)) - grid.position(grid.box().voxel(first));
}

}  // namespace

Grid Grid::from_axes(const Axis& x, const Axis& y, const Axis& z) {
  const auto length = [](const Axis& axis) { return axis.count > 1 ? axis.last - axis.first : 0.0; };
  return {.origin = {x.first, y.first, z.first},
          .edges = {Vec3(length(x), 0, 0), Vec3(0, length(y), 0), Vec3(0, 0, length(z))},
          .counts = {x.count, y.count, z.count}};
}

Grid Grid::from_points(std::vector<Vec3> points, std::array<int, 3> counts) {
  Grid grid{.counts = counts, .points = std::make_shared<std::vector<Vec3>>(std::move(points))};
  double stride = 1;
  for (int index = 0; index < 3; ++index) {
    grid.edges[index].x = stride * (counts[index] - 1);
    stride *= counts[index];
  }
  return grid;
}

std::size_t Grid::voxels() const { return static_cast<std::size_t>(counts[0]) * counts[1] * counts[2]; }

int Grid::dimensions() const {
  return static_cast<int>(std::count_if(counts.begin(), counts.end(), [](int count) { return count > 1; }));
}

Vec3 Grid::step(int index) const {
  return counts[index] > 1 ? edges[index] / (counts[index] - 1.0) : Vec3(0);
}

Vec3 Grid::position(std::size_t voxel) const {
  Vec3 point = origin;
  for (int index = 0; index < 3; ++index) {
    point += step(index) * static_cast<double>(voxel % counts[index]);
    voxel /= counts[index];
  }
  return position_at(*this, point);
}

std::vector<Vec3> Grid::positions() const {
  const std::array steps{step(0), step(1), step(2)};
  std::vector<Vec3> all;
  all.reserve(voxels());
  for (int k = 0; k < counts[2]; ++k) {
    for (int j = 0; j < counts[1]; ++j) {
      const Vec3 start = origin + steps[2] * static_cast<double>(k) + steps[1] * static_cast<double>(j);
      for (int i = 0; i < counts[0]; ++i)
        all.push_back(position_at(*this, start + steps[0] * static_cast<double>(i)));
    }
  }
  return all;
}

Grid Grid::part(const VoxelBox& voxels) const {
  Grid result = *this;
  for (int index = 0; index < 3; ++index) {
    if (voxels.counts[index] == counts[index]) continue;
    result.origin += step(index) * static_cast<double>(voxels.first[index]);
    result.counts[index] = voxels.counts[index];
    result.edges[index] = step(index) * (voxels.counts[index] - 1.0);
  }
  return result;
}

Grid Grid::transposed(glm::ivec3 order) const {
  Grid result = *this;
  for (int index = 0; index < 3; ++index) {
    result.edges[index] = edges.at(order[index]);
    result.counts[index] = counts.at(order[index]);
  }
  return result;
}

glm::ivec3 Grid::indices_along_axes() const {
  std::array order{0, 1, 2};
  glm::ivec3 best(0, 1, 2);
  double best_alignment = 0;
  do {
    double alignment = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 along = chord(*this, order.at(axis));
      if (along != Vec3(0)) alignment += std::abs(along[axis]) / glm::length(along);
    }
    if (alignment <= best_alignment) continue;
    best_alignment = alignment;
    best = {order[0], order[1], order[2]};
  } while (std::next_permutation(order.begin(), order.end()));
  return best;
}

std::optional<std::array<Axis, 3>> Grid::axes() const {
  if (kind() != GridKind::box) return std::nullopt;
  std::array<Axis, 3> result;
  for (int index = 0; index < 3; ++index) {
    const Vec3 edge = counts[index] > 1 ? edges[index] : Vec3(0);
    if (edge[(index + 1) % 3] != 0 || edge[(index + 2) % 3] != 0) return std::nullopt;
    result[index] = {origin[index], origin[index] + edge[index], counts[index]};
  }
  return result;
}

Vec3 sector_direction(double azimuth, double elevation) {
  return {std::sin(azimuth) * std::cos(elevation), std::sin(elevation),
          std::cos(azimuth) * std::cos(elevation)};
}

std::array<Vec3, 2> bounds(const Grid& grid) {
  // Along a straight index, only the ends matter.
  Grid outline = grid;
  for (int index = 0; index < 3; ++index) {
    const bool turns = grid.apex && (grid.edges[index].x != 0 || grid.edges[index].y != 0);
    if (!grid.points && !turns) outline.counts[index] = std::min(grid.counts[index], 2);
  }
  std::array extremes{Vec3(HUGE_VAL), Vec3(-HUGE_VAL)};
  for (const Vec3& point : outline.positions())
    extremes = {glm::min(extremes[0], point), glm::max(extremes[1], point)};
  return extremes;
}

std::vector<VoxelBox> cut_into_slabs(const Grid& grid, std::size_t most_voxels) {
  // Indices before `cut` stay whole, and those after it are taken one at a time.
  int cut = 0;
  std::size_t layer = 1;
  for (; cut < 3 && layer * grid.counts[cut] <= most_voxels; ++cut) layer *= grid.counts[cut];
  if (cut == 3) return {grid.box()};
  const int share = even_share(grid.counts[cut], static_cast<int>(most_voxels / layer));

  std::vector<VoxelBox> slabs;
  for (std::size_t first = 0; first < grid.voxels(); first += slabs.back().voxels()) {
    VoxelBox& slab = slabs.emplace_back(VoxelBox{grid.box().index(first), grid.box().counts});
    slab.counts[cut] = std::min(share, grid.counts[cut] - slab.first[cut]);
    for (int index = cut + 1; index < 3; ++index) slab.counts[index] = 1;
  }
  return slabs;
}

}  // namespace glbeam
