#include "core/model/receiver.hpp"

#include <cmath>

namespace glbeam {

double distance_to(const Receiver& receiver, const Vec3& point) {
  return glm::length(across(point - receiver.position, receiver.axis));
}

double aperture_weight(const Receiver& receiver, const Vec3& point, double f_number, Window window) {
  if (f_number == 0) return 1;
  const Vec3 offset = across(point - receiver.position, receiver.axis);
  const double depth = glm::dot(offset, receiver.normal);
  if (depth <= 0) return 0;
  const double radius = 2 * f_number * glm::length(across(offset, receiver.normal)) / depth;  // 1 at the rim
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

}  // namespace glbeam
