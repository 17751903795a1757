#include "core/render/grid_frame.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/matrix.hpp>

namespace glbeam::render {

GridFrame::GridFrame(const Grid& grid)
    : origin_(grid.origin),
      last_(grid.counts[0] - 1, grid.counts[1] - 1, grid.counts[2] - 1),
      steps_(grid.step(0), grid.step(1), grid.step(2)) {
  // Least squares, which also serves a plane or a line.
  glm::dmat3 gram = glm::transpose(steps_) * steps_;
  for (int index = 0; index < 3; ++index) {
    if (gram[index][index] == 0) gram[index][index] = 1;
  }
  to_index_ = glm::inverse(gram) * glm::transpose(steps_);
}

bool GridFrame::contains(const Vec3& point) const {
  const Vec3 at = index(point);
  return glm::distance(at, glm::clamp(at, Vec3(0), last_)) < 1e-6;
}

Grid squeezed(const Grid& grid) {
  Grid result{.origin = grid.origin, .edges = {Vec3(0), Vec3(0), Vec3(0)}, .apex = grid.apex};
  int kept = 0;
  for (int index = 0; index < 3; ++index) {
    if (grid.counts[index] == 1) continue;
    result.edges[kept] = grid.edges[index];
    result.counts[kept++] = grid.counts[index];
  }
  return result;
}

std::array<Vec3, 8> corners_of(const Grid& grid) {
  std::array<Vec3, 8> corners{};
  for (int corner = 0; corner < 8; ++corner) {
    corners[corner] = grid.origin;
    for (int index = 0; index < 3; ++index) {
      if ((corner >> index & 1) != 0 && grid.counts[index] > 1) corners[corner] += grid.edges[index];
    }
  }
  return corners;
}

Vec3 centre_of(const Grid& grid) { return (grid.origin + corners_of(grid).back()) / 2.0; }

double extent_along(const Grid& grid, const Vec3& direction) {
  double extent = 0;
  for (const Vec3& edge : squeezed(grid).edges) extent += std::abs(glm::dot(edge, direction));
  return extent;
}

int nearest_axis(const Vec3& direction) {
  const Vec3 size = glm::abs(direction);
  if (size.x >= size.y && size.x >= size.z) return 0;
  return size.y >= size.z ? 1 : 2;
}

}  // namespace glbeam::render
