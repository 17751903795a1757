#include "core/model/grid.hpp"

#include <algorithm>

#include "core/model/arithmetic.hpp"

namespace glbeam {

Grid Grid::from_axes(const Axis& x, const Axis& y, const Axis& z) {
  const auto length = [](const Axis& axis) { return axis.count > 1 ? axis.last - axis.first : 0.0; };
  return {.origin = {x.first, y.first, z.first},
          .edges = {Vec3(length(x), 0, 0), Vec3(0, length(y), 0), Vec3(0, 0, length(z))},
          .counts = {x.count, y.count, z.count}};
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
  return point;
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

glm::ivec3 Grid::indices_along_axes() const {
  std::array order{0, 1, 2};
  glm::ivec3 best(0, 1, 2);
  double best_alignment = 0;
  do {
    double alignment = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 along = step(order.at(axis));
      if (along != Vec3(0)) alignment += std::abs(along[axis]) / glm::length(along);
    }
    if (alignment <= best_alignment) continue;
    best_alignment = alignment;
    best = {order[0], order[1], order[2]};
  } while (std::next_permutation(order.begin(), order.end()));
  return best;
}

std::optional<std::array<Axis, 3>> Grid::axes() const {
  std::array<Axis, 3> result;
  for (int index = 0; index < 3; ++index) {
    const Vec3 edge = counts[index] > 1 ? edges[index] : Vec3(0);
    if (edge[(index + 1) % 3] != 0 || edge[(index + 2) % 3] != 0) return std::nullopt;
    result[index] = {origin[index], origin[index] + edge[index], counts[index]};
  }
  return result;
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
