#include "core/model/transmit.hpp"

#include <algorithm>
#include <cmath>

namespace glbeam {
namespace {

// The first wavelet to arrive; beyond a focus the order is reversed, and the front is the last.
double time_from_firings(const Transmit& transmit, const Vec3& point, double sound_speed) {
  const bool last = transmit.converging && glm::dot(point - transmit.source, transmit.direction) > 0;
  double time = last ? -HUGE_VAL : HUGE_VAL;
  for (const Firing& firing : transmit.firings) {
    const double arrival = firing.delay + glm::distance(point, firing.position) / sound_speed;
    time = last ? std::max(time, arrival) : std::min(time, arrival);
  }
  return time;
}

}  // namespace

double path_from_source(const Transmit& transmit, const Vec3& point) {
  const Vec3 whole = point - transmit.source;
  Vec3 offset = transmit.wave == Wave::line ? across(whole, transmit.axis) : whole;
  const double ahead = glm::dot(offset, transmit.direction);
  if (transmit.converging) {
    // Beside the focus the front is taken as flat, which joins the two cones without a seam.
    return std::copysign(std::min(glm::length(offset), std::abs(ahead) / transmit.cone_cosine), ahead);
  }
  if (const auto& focus = transmit.axial_focus) {
    const double beyond = ahead - focus->depth;
    const double aside = glm::dot(whole, transmit.axis) - focus->offset;
    offset += transmit.direction * (std::copysign(std::hypot(beyond, aside), beyond) - beyond);
  }
  return glm::length(offset);
}

double arrival_time(const Transmit& transmit, const Vec3& point, double sound_speed) {
  switch (transmit.wave) {
    case Wave::none:
      break;
    case Wave::plane:
      return transmit.time_zero + glm::dot(point - transmit.origin, transmit.direction) / sound_speed;
    case Wave::point:
    case Wave::line:
      return transmit.time_zero +
             (path_from_source(transmit, point) - path_from_source(transmit, transmit.origin)) / sound_speed;
    case Wave::delays:
      return transmit.time_zero + time_from_firings(transmit, point, sound_speed);
  }
  return transmit.time_zero;
}

double beam_weight(const Transmit& transmit, const Vec3& point) {
  const Vec3 offset = point - transmit.origin;
  const double ahead = glm::dot(offset, transmit.direction);
  double weight = 1;
  for (const BeamSides& sides : transmit.beam) {
    if (sides.across == Vec3(0)) continue;
    const double one = sides.offsets[0] + sides.slopes[0] * ahead;
    const double other = sides.offsets[1] + sides.slopes[1] * ahead;
    const double aside = glm::dot(offset, sides.across);
    const double outside = std::max({std::min(one, other) - aside, aside - std::max(one, other), 0.0});
    weight *= 0.5 + 0.5 * std::cos(pi * std::min(outside / transmit.beam_margin, 1.0));
  }
  return weight;
}

}  // namespace glbeam
