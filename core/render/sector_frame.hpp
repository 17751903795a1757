// Where a sector lies in the world. Its indices run along azimuth, elevation and distance, in that order.
#pragma once

#include "core/model/grid.hpp"

namespace glbeam::render {

/// False for a list, and for a sector that is an arc or a curved surface.
bool can_draw(const Grid& grid);

/// The box that views of `grid` are laid out for: the one round a sector, at its finest spacing, and
/// otherwise the grid itself. Throws an InputError unless it can be drawn.
Grid layout_box(const Grid& grid);

/// From the world to a sector's fractional indices, as shaders/render/scan_conversion.glsl does.
class SectorFrame {
 public:
  explicit SectorFrame(const Grid& sector);

  /// An angle with one point does not bound it.
  [[nodiscard]] bool contains(const Vec3& point) const;
  /// Of the squeezed grid.
  [[nodiscard]] Vec3 index(const Vec3& point) const;

  Vec3 apex;
  Vec3 first;     ///< The coordinates of the first voxel.
  Vec3 scale{0};  ///< From coordinates past those to fractions of the sector; 0 where there is one point.

 private:
  [[nodiscard]] Vec3 fractions(const Vec3& point) const;

  glm::ivec3 counts_;
};

/// The position at fractional indices of any box or sector.
Vec3 position_between(const Grid& grid, const Vec3& index);

}  // namespace glbeam::render
