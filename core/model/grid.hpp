#pragma once

#include <array>
#include <cstddef>

#include "core/model/geometry.hpp"
#include "meta/schema.hpp"

namespace glbeam {

/// An affine line, plane or volume of voxels. Index 0 runs fastest in memory.
struct Grid {
  Vec3 origin{0};               ///< The first voxel.
  std::array<Vec3, 3> edges{};  ///< From the first voxel to the last along each index.
  std::array<int, 3> counts{1, 1, 1};

  /// Indices 0, 1 and 2 run along x, y and z.
  static Grid from_axes(const Axis& x, const Axis& y, const Axis& z);

  [[nodiscard]] std::size_t voxels() const;
  /// How many indices have more than one point.
  [[nodiscard]] int dimensions() const;
  /// From one voxel to the next along an index; zero where there is only one.
  [[nodiscard]] Vec3 step(int index) const;
  [[nodiscard]] Vec3 position(std::size_t voxel) const;
  /// The x, y and z axes, if the indices run along them.
  [[nodiscard]] std::optional<std::array<Axis, 3>> axes() const;

  bool operator==(const Grid&) const = default;
};

}  // namespace glbeam
