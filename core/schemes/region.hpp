// The box that holds what an acquisition insonified and recorded.
#pragma once

#include <glm/common.hpp>
#include <glm/mat3x3.hpp>

#include "core/schemes/coverage.hpp"

namespace glbeam {

/// The range of some points' coordinates.
struct Extent {
  void add(const Vec3& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  [[nodiscard]] Vec3 size() const { return high - low; }
  [[nodiscard]] Vec3 middle() const { return (low + high) / 2.0; }

  Vec3 low{HUGE_VAL};
  Vec3 high{-HUGE_VAL};
};

struct Region {
  explicit Region(const Coverage& coverage);

  /// Its columns are the box's axes: the world's, unless the probe's face or plane is tilted or askew.
  glm::dmat3 frame{1};
  Extent extent;  ///< Along those axes. One that nothing resolves has no size.
};

}  // namespace glbeam
