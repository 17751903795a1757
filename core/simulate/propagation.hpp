// How sound gets from the patches of a rig to a point, and back.
#pragma once

#include <algorithm>

#include "core/simulate/rig.hpp"

namespace glbeam::simulate {

/// A copy of the pulse: when its centre comes, and its size and phase.
struct Arrival {
  double time = 0;
  std::complex<float> amplitude;
};

/// Sums the wavelets of a shot's patches at `point`, and gives the strongest front. Later edge waves are left
/// out.
Arrival incident_wave(const Rig& rig, const Shot& shot, const Vec3& point);

/// The way between one patch and a point, in either direction. Nothing passes behind the patch.
struct Leg {
  Leg(const Rig& rig, const Patch& patch, const Vec3& point);

  double length;  ///< That takes as long at the rig's sound speed.
  double cosine;  ///< Of its angle to the patch's normal.
  double sensitivity;
};

inline Leg::Leg(const Rig& rig, const Patch& patch, const Vec3& point) {
  const Vec3 ray = across(point - patch.position, patch.axis);
  length = std::max(glm::length(ray), 1e-9);
  cosine = std::max(glm::dot(ray, patch.normal) / length, 0.0);
  sensitivity = 1;
  if (rig.boundary) {
    const Passage passage = pass_through(*rig.boundary, patch.position, point);
    length = passage.time * rig.sound_speed;
    cosine = std::max(glm::dot(passage.leaving, patch.normal), 0.0);
    sensitivity = passage.transmitted;
  }
  sensitivity *= rig.directional ? cosine * cosine : static_cast<double>(cosine > 0);
}

/// The standard deviation, in seconds, of a Gaussian burst with the pulse's bandwidth.
double burst_sigma(const Pulse& pulse);

}  // namespace glbeam::simulate
