#include "core/simulate/boundary.hpp"

#include <algorithm>
#include <cmath>

namespace glbeam::simulate {

double Boundary::depth_at(double x) const {
  return depth + slope * x + ripple * std::sin(2 * pi * x / ripple_length);
}

double Boundary::slope_at(double x) const {
  return slope + 2 * pi / ripple_length * ripple * std::cos(2 * pi * x / ripple_length);
}

Passage pass_through(const Boundary& boundary, const Vec3& from, const Vec3& to) {
  const double straight = std::max(glm::distance(from, to), 1e-9);
  if (to.z <= boundary.depth_at(to.x)) return {straight / boundary.speed_above, (to - from) / straight};

  // The sines over the speeds are equal at the crossing, and their difference rises along the boundary.
  double left = std::min(from.x, to.x) - straight / 2;
  double right = std::max(from.x, to.x) + straight / 2;
  Passage passage;
  for (int step = 0; step < 16; ++step) {
    const double x = (left + right) / 2;
    const Vec3 crossing(x, from.y, boundary.depth_at(x));
    const Vec3 tangent = glm::normalize(Vec3(1, 0, boundary.slope_at(x)));
    const double above = glm::distance(from, crossing);
    const double below = std::max(glm::distance(crossing, to), 1e-9);
    const double sine_above = glm::dot(crossing - from, tangent) / above;
    const double sine_below = glm::dot(to - crossing, tangent) / below;
    (sine_above / boundary.speed_above < sine_below / boundary.speed_below ? left : right) = x;
    passage = {above / boundary.speed_above + below / boundary.speed_below, (crossing - from) / above,
               std::sqrt(std::max(1 - sine_below * sine_below, 0.0))};
  }
  return passage;
}

}  // namespace glbeam::simulate
