#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/schemes/probe.hpp"

namespace glbeam {

/// The middle and the directions of a set of elements.
struct Aperture {
  /// Throws an InputError if there are none. A ring has no normal of its own, and takes the unit vector
  /// `heading`, or else that of the element which faces most nearly +z.
  explicit Aperture(std::span<const Element> elements, const std::optional<Vec3>& heading = std::nullopt);

  Vec3 center{0};  ///< On the face, also of a curved probe.
  Vec3 normal{0, 0, 1};
  std::array<Vec3, 2> tangents{};  ///< The first leads along a row, from element 0 on.
  std::array<double, 2> widths{};  ///< Along the tangents, between the centres of the outermost elements.
  bool concave = false;

  /// False for the second tangent of a one-dimensional array.
  [[nodiscard]] bool extends(int tangent) const { return widths[tangent] > length_tolerance; }

  /// Positions that were stored as 32-bit floats agree to this, in metres.
  static constexpr double length_tolerance = 1e-6;
};

const Element& nearest_element(std::span<const Element> elements, const Vec3& point);

/// The median distance to the nearest neighbour, over a few elements; infinite if there is only one place.
double typical_pitch(std::span<const Element> elements);

}  // namespace glbeam
