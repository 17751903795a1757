#pragma once

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>
#include <optional>
#include <span>

#include "core/model/geometry.hpp"

namespace glbeam {

/// What is measured in an image: a disc or ball, or a rectangle or box along x, y and z.
struct Region {
  static Region rectangle(const Vec3& centre, const Vec3& half_widths) {
    return {centre, glm::length(half_widths), half_widths};
  }
  /// From the centre's x, y and z, and then a radius or three half-widths.
  static Region of(std::span<const double> numbers) {
    const Vec3 centre(numbers[0], numbers[1], numbers[2]);
    return numbers.size() == 4 ? Region{centre, numbers[3]}
                               : rectangle(centre, {numbers[3], numbers[4], numbers[5]});
  }

  [[nodiscard]] bool has_size() const {
    return radius > 0 && glm::all(glm::greaterThanEqual(half_widths.value_or(Vec3(0)), Vec3(0)));
  }
  /// Whether it holds the point that lies so far from its centre. A half-width of 0 holds a plane.
  [[nodiscard]] bool holds(const Vec3& offset) const {
    return half_widths ? glm::all(glm::lessThanEqual(glm::abs(offset), *half_widths + 1e-9))
                       : glm::length(offset) <= radius;
  }
  bool operator==(const Region&) const = default;

  Vec3 centre{0};
  double radius = 0;  ///< Of a rectangle, to its corners.
  std::optional<Vec3> half_widths;
};

}  // namespace glbeam
