// Rays through layers, in float64.
#pragma once

#include "core/model/medium.hpp"

namespace glbeam {

struct QuickestRay {
  double time = 0;
  Vec3 leaving{0};  ///< Unit vectors: from the source, and at the point.
  Vec3 arriving{0};
};

/// By Fermat's principle, from a point or a line along `axis`. Unless the legs end at parallel planes, the
/// source and the point are taken to have one y.
QuickestRay quickest_ray(std::span<const Leg> legs, const Vec3& source, const Vec3& axis, const Vec3& point);

/// The straight part of a ray that one leg holds.
struct RaySegment {
  Vec3 start{0};
  Vec3 direction{0};
  double speed = 0;
  double start_time = 0;
  double end_time = 0;

  [[nodiscard]] Vec3 at(double time) const { return start + direction * speed * (time - start_time); }
};

/// Follows a ray for `duration`, or until it meets the last leg's end or a surface that it cannot pass.
std::vector<RaySegment> shoot_ray(std::span<const Leg> legs, Vec3 start, Vec3 direction, double duration);

}  // namespace glbeam
