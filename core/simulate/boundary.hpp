// The simulator's own refraction. It shares nothing with the beamformer's, so that each checks the other.
#pragma once

#include "core/model/geometry.hpp"

namespace glbeam::simulate {

/// Between two materials: a plane with a ripple, the same at every y. The probe lies above it.
struct Boundary {
  double speed_above = 0;
  double speed_below = 0;
  double depth = 0;
  double slope = 0;
  double ripple = 0;
  double ripple_length = 1;

  [[nodiscard]] double depth_at(double x) const;
  [[nodiscard]] double slope_at(double x) const;
};

struct Passage {
  double time = 0;
  Vec3 leaving{0};         ///< Unit vector.
  double transmitted = 1;  ///< Falls to 0 at the critical angle.
};

/// Between two points with one y, by Snell's law.
Passage pass_through(const Boundary& boundary, const Vec3& from, const Vec3& to);

}  // namespace glbeam::simulate
