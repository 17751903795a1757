#pragma once

#include <array>
#include <span>

#include "core/model/geometry.hpp"

namespace glbeam {

/// The directions in which some points spread, the widest first.
struct PrincipalAxes {
  explicit PrincipalAxes(std::span<const Vec3> points);

  Vec3 mean{0};
  std::array<Vec3, 3> axes{};
  std::array<double, 3> spreads{};  ///< Standard deviations along the axes.
};

}  // namespace glbeam
