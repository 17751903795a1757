#include "core/model/grid.hpp"

#include <algorithm>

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

std::optional<std::array<Axis, 3>> Grid::axes() const {
  std::array<Axis, 3> result;
  for (int index = 0; index < 3; ++index) {
    const Vec3 edge = counts[index] > 1 ? edges[index] : Vec3(0);
    if (edge[(index + 1) % 3] != 0 || edge[(index + 2) % 3] != 0) return std::nullopt;
    result[index] = {origin[index], origin[index] + edge[index], counts[index]};
  }
  return result;
}

}  // namespace glbeam
