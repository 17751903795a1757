#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "core/model/geometry.hpp"
#include "generated/model.hpp"
#include "meta/schema.hpp"

namespace glbeam {

/// Adjacent voxels of a grid.
struct VoxelBox {
  glm::ivec3 first{0};
  glm::ivec3 counts{1};

  [[nodiscard]] std::size_t voxels() const {
    return static_cast<std::size_t>(counts.x) * counts.y * counts.z;
  }
  /// The indices, in the grid, of the box's `voxel`th.
  [[nodiscard]] glm::ivec3 index(std::size_t voxel) const {
    return first + glm::ivec3(voxel % counts.x, voxel / counts.x % counts.y, voxel / counts.x / counts.y);
  }
  /// The reverse.
  [[nodiscard]] std::size_t voxel(glm::ivec3 index) const {
    index -= first;
    return (static_cast<std::size_t>(index.z) * counts.y + index.y) * counts.x + index.x;
  }
  bool operator==(const VoxelBox&) const = default;
};

/// A line, plane or volume of voxels, whose coordinates are affine in the indices. Index 0 runs fastest in
/// memory. Only a box has its positions as coordinates.
struct Grid {
  Vec3 origin{0};               ///< The coordinates of the first voxel.
  std::array<Vec3, 3> edges{};  ///< From those to the last voxel's along each index.
  std::array<int, 3> counts{1, 1, 1};
  /// Makes it a sector, with the coordinates azimuth, elevation and distance from here.
  std::optional<Vec3> apex;
  /// Makes it a list, whose first coordinate is a place in here.
  std::shared_ptr<const std::vector<Vec3>> points;

  /// Indices 0, 1 and 2 run along x, y and z.
  static Grid from_axes(const Axis& x, const Axis& y, const Axis& z);
  static Grid from_points(std::vector<Vec3> points, std::array<int, 3> counts);

  [[nodiscard]] GridKind kind() const {
    return points ? GridKind::list : apex ? GridKind::sector : GridKind::box;
  }
  [[nodiscard]] std::size_t voxels() const;
  /// How many indices have more than one point.
  [[nodiscard]] int dimensions() const;
  /// In coordinates, from one voxel to the next along an index; zero where there is only one.
  [[nodiscard]] Vec3 step(int index) const;
  [[nodiscard]] Vec3 position(std::size_t voxel) const;
  /// Of every voxel, in order.
  [[nodiscard]] std::vector<Vec3> positions() const;
  [[nodiscard]] VoxelBox box() const { return {{0, 0, 0}, {counts[0], counts[1], counts[2]}}; }
  [[nodiscard]] Grid part(const VoxelBox& voxels) const;
  /// The same voxels, with index `order[i]` as index i.
  [[nodiscard]] Grid transposed(glm::ivec3 order) const;
  /// Which index runs most nearly along x, which along y and which along z. A sector's distance counts as z.
  [[nodiscard]] glm::ivec3 indices_along_axes() const;
  /// The x, y and z axes, if it is a box and the indices run along them.
  [[nodiscard]] std::optional<std::array<Axis, 3>> axes() const;

  bool operator==(const Grid&) const = default;
};

/// The azimuth turns from z towards x, and the elevation out of that plane towards y.
Vec3 sector_direction(double azimuth, double elevation);

/// The lowest and the highest x, y and z of any voxel.
std::array<Vec3, 2> bounds(const Grid& grid);

/// Covers `grid` in order with boxes of at most `most_voxels`, whose voxels follow each other in memory.
std::vector<VoxelBox> cut_into_slabs(const Grid& grid, std::size_t most_voxels);

}  // namespace glbeam
