#pragma once

#include <string>
#include <vector>

#include "core/model/geometry.hpp"

namespace glbeam::render {

struct Tick {
  double fraction = 0;  ///< Of the way from the ruler's first end to its last.
  double value = 0;
  std::string label;  ///< Empty for the small ticks between labelled ones.
};

/// A scale along a picture's edge or a colour bar, in the unit that users read.
struct Ruler {
  /// In mm, of the coordinate that changes from one point to the other.
  static Ruler between(const Vec3& from, const Vec3& to);

  std::string title;  ///< Such as "x (mm)".
  double first = 0;   ///< At the left, or at the top.
  double last = 0;

  /// At round numbers, with labels at least `label_spacing` apart on a ruler that is `length` long.
  [[nodiscard]] std::vector<Tick> ticks(double length, double label_spacing) const;
};

}  // namespace glbeam::render
