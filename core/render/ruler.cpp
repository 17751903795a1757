#include "core/render/ruler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/render/grid_frame.hpp"

namespace glbeam::render {
namespace {

/// "x", or for an oblique direction such as "0.87 x + 0.50 y".
std::string coordinate_name(const Vec3& direction) {
  const std::string_view letters = "xyz";
  if (const int axis = nearest_axis(direction); direction[axis] > 1 - 1e-9) return {letters[axis]};
  std::string name;
  for (int axis = 0; axis < 3; ++axis) {
    const double part = direction[axis];
    if (std::abs(part) < 0.005) continue;
    name += name.empty() ? fmt::format("{:.2f} {}", part, letters[axis])
                         : fmt::format(" {} {:.2f} {}", part < 0 ? '-' : '+', std::abs(part), letters[axis]);
  }
  return name;
}

}  // namespace

Ruler Ruler::between(const Vec3& from, const Vec3& to) {
  const Vec3 direction = towards_positive(glm::normalize(to - from));
  return {coordinate_name(direction) + " (mm)", glm::dot(from, direction) * 1e3,
          glm::dot(to, direction) * 1e3};
}

std::vector<Tick> Ruler::ticks(double length, double label_spacing) const {
  const double least_step = std::abs(last - first) * label_spacing / length;
  if (!std::isnormal(least_step) || least_step < 0) return {};
  int exponent = static_cast<int>(std::floor(std::log10(least_step)));
  const double mantissa = least_step / std::pow(10.0, exponent) - 1e-9;
  int multiple = 1;
  if (mantissa > 5) {
    ++exponent;
  } else if (mantissa > 1) {
    multiple = mantissa > 2 ? 5 : 2;
  }
  const int parts = multiple == 5 ? 5 : 2;
  const double step = multiple * std::pow(10.0, exponent) / parts;

  std::vector<Tick> result;
  const auto end = static_cast<std::int64_t>(std::floor(std::max(first, last) / step + 1e-6));
  for (auto tick = static_cast<std::int64_t>(std::ceil(std::min(first, last) / step - 1e-6)); tick <= end;
       ++tick) {
    const double value = static_cast<double>(tick) * step;
    result.push_back({std::clamp((value - first) / (last - first), 0.0, 1.0), value,
                      tick % parts == 0 ? fmt::format("{:.{}f}", value, std::max(0, -exponent)) : ""});
  }
  return result;
}

}  // namespace glbeam::render
