#include "core/model/receiver.hpp"

#include <algorithm>
#include <cmath>

namespace glbeam {
namespace {

// Where a receiver lies in the point's aperture, from -1 to 1. The whole aperture has no rim, so any
// measure of place will do.
double place_in_aperture(const Receiver& receiver, const Vec3& point, double f_number,
                         const Vec3& direction) {
  if (f_number == 0) return glm::dot(receiver.position, direction);
  const Vec3 offset = point - receiver.position;
  return 2 * f_number * glm::dot(offset, glm::normalize(across(direction, receiver.normal))) /
         std::max(glm::dot(offset, receiver.normal), 1e-12);
}

double window_at(double radius, Window window) {
  if (radius >= 1) return 0;
  switch (window) {
    case Window::uniform:
      break;
    case Window::hann:
      return 0.5 + 0.5 * std::cos(pi * radius);
    case Window::hamming:
      return 0.54 + 0.46 * std::cos(pi * radius);
    case Window::tukey:
      return radius < 0.75 ? 1 : 0.5 + 0.5 * std::cos(4 * pi * (radius - 0.75));
  }
  return 1;
}

// Beside the probe it is no higher than the plain window gets there, or a few receivers would count in full.
double fitted_weight(double radius, const Receiver& receiver, const Vec3& point, double f_number,
                     Window window, const ProbeEdges& edges) {
  double square = radius * radius;
  double nearest_square = 0;
  for (const ProbeEdges::Side& side : edges.sides) {
    if (side.across == Vec3(0)) continue;
    const auto place = [&](const Receiver& of) {
      return place_in_aperture(of, point, f_number, side.across);
    };
    const double rim = f_number > 0 ? 1 : HUGE_VAL;
    const double first = std::clamp(place(side.ends[0]), -rim, rim);
    const double last = std::clamp(place(side.ends[1]), -rim, rim);
    if (first == last) return 0;
    const double own = place(receiver);
    square += std::pow((2 * own - first - last) / (last - first), 2);
    if (f_number == 0) continue;
    square -= own * own;
    nearest_square += std::pow(std::clamp(0.0, std::min(first, last), std::max(first, last)), 2);
  }
  return window_at(std::sqrt(std::max(square, 0.0)), window) * window_at(std::sqrt(nearest_square), window);
}

}  // namespace

double distance_to(const Receiver& receiver, const Vec3& point) {
  return glm::length(across(point - receiver.position, receiver.axis));
}

double aperture_weight(const Receiver& receiver, const Vec3& point, double f_number, Window window,
                       const std::optional<ProbeEdges>& edges) {
  if (f_number == 0 && !edges) return 1;
  const Vec3 offset = across(point - receiver.position, receiver.axis);
  const double depth = glm::dot(offset, receiver.normal);
  if (f_number > 0 && depth <= 0) return 0;
  // 1 at the rim
  const double radius =
      f_number > 0 ? 2 * f_number * glm::length(across(offset, receiver.normal)) / depth : 0;
  return edges ? fitted_weight(radius, receiver, point, f_number, window, *edges) : window_at(radius, window);
}

}  // namespace glbeam
