#include "core/render/volume_settings.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/error.hpp"

namespace glbeam::render {

double clear_brightness(const DisplaySettings& settings) {
  const std::vector<double>& curve = settings.opacity_curve;
  if (curve.empty()) return 0.15;
  if (curve.size() < 2 || curve.size() > 64 || std::ranges::min(curve) < 0 || std::ranges::max(curve) > 1)
    throw InputError("opacity_curve must be 2 to 64 numbers from 0 to 1");
  const auto zeros = std::ranges::find_if(curve, [](double each) { return each > 0; }) - curve.begin();
  return std::max(static_cast<double>(zeros - 1), 0.0) / static_cast<double>(curve.size() - 1);
}

double opacity_at(const DisplaySettings& settings, double brightness) {
  const std::vector<double>& curve = settings.opacity_curve;
  if (curve.size() < 2) return std::max(brightness - clear_brightness({}), 0.0);
  const double place = brightness * static_cast<double>(curve.size() - 1);
  const std::size_t point = std::min(static_cast<std::size_t>(place), curve.size() - 2);
  return std::lerp(curve[point], curve[point + 1], place - static_cast<double>(point));
}

std::array<glm::dvec4, 3> clip_planes(const Grid& box, const DisplaySettings& settings) {
  const std::array lows{settings.clip_x_min, settings.clip_y_min, settings.clip_z_min};
  const std::array highs{settings.clip_x_max, settings.clip_y_max, settings.clip_z_max};
  const auto [least, most] = bounds(box);
  std::array<glm::dvec4, 3> planes{};
  for (int axis = 0; axis < 3; ++axis) {
    // Beyond the box, so that rounding cuts nothing off it.
    const double spare = most[axis] - least[axis];
    const double low = std::max(lows.at(axis).value_or(-HUGE_VAL), least[axis] - spare);
    const double high = std::min(highs.at(axis).value_or(HUGE_VAL), most[axis] + spare);
    if (std::max(low, least[axis]) >= std::min(high, most[axis])) {
      throw InputError(
          "clip_{0}_min and clip_{0}_max leave nothing of the volume, which spans {1:g} to {2:g} mm",
          "xyz"[axis], least[axis] * 1e3, most[axis] * 1e3);
    }
    planes.at(axis) =
        glm::dvec4(box.step(0)[axis], box.step(1)[axis], box.step(2)[axis], box.origin[axis] - low) /
        (high - low);
  }
  return planes;
}

}  // namespace glbeam::render
