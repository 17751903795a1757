// The geometry of boxes. Only `squeezed` also takes a sector.
#pragma once

#include <array>
#include <glm/mat3x3.hpp>

#include "core/model/grid.hpp"

namespace glbeam::render {

/// From the world to a grid's fractional indices. A point off a plane or line gets those of its foot.
class GridFrame {
 public:
  explicit GridFrame(const Grid& grid);

  [[nodiscard]] Vec3 index(const Vec3& point) const { return index_shift(point - origin_); }
  [[nodiscard]] Vec3 index_shift(const Vec3& shift) const { return to_index_ * shift; }
  [[nodiscard]] Vec3 world(const Vec3& index) const { return origin_ + world_shift(index); }
  [[nodiscard]] Vec3 world_shift(const Vec3& shift) const { return steps_ * shift; }
  /// The indices of the last voxel.
  [[nodiscard]] const Vec3& last() const { return last_; }
  [[nodiscard]] bool contains(const Vec3& point) const;

 private:
  Vec3 origin_;
  Vec3 last_;
  glm::dmat3 steps_;
  glm::dmat3 to_index_{1};
};

/// The same voxels in the same order, with the indices that have only one point moved to the end.
Grid squeezed(const Grid& grid);

/// Bit i of a corner's number says whether it is at the far end of index i.
std::array<Vec3, 8> corners_of(const Grid& grid);
Vec3 centre_of(const Grid& grid);
/// The length of the grid's shadow on a unit vector.
double extent_along(const Grid& grid, const Vec3& direction);

/// 0, 1 or 2 for whichever of x, y and z is nearest to a direction.
int nearest_axis(const Vec3& direction);

/// `direction` or its opposite, whichever runs up its nearest axis.
inline Vec3 towards_positive(const Vec3& direction) {
  return direction[nearest_axis(direction)] < 0 ? -direction : direction;
}

}  // namespace glbeam::render
