#pragma once

#include "core/simulate/scene.hpp"

namespace glbeam::simulate {

/// A straight vessel in the plane y = 0, with parabolic flow.
struct Vessel {
  Vec3 center{0, 0, 12e-3};
  Vec3 direction{0.6, 0, -0.8};
  double radius = 1.8e-3;
  double peak_speed = 62.5e-3;

  /// From the axis, as a fraction of the radius.
  [[nodiscard]] double off_axis(const Vec3& point) const {
    return glm::length(across(point - center, direction)) / radius;
  }
  [[nodiscard]] Vec3 velocity(const Vec3& point) const {
    return direction * peak_speed * std::max(1 - off_axis(point) * off_axis(point), 0.0);
  }
};

/// The default Vessel, with blood 40 dB under the swaying tissue round it, seen by compounded plane waves.
std::unique_ptr<Source> open_flow_demo(const SceneRequest& request);

}  // namespace glbeam::simulate
