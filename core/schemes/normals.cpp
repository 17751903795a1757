// Which way elements face when only their positions are known.
#include <algorithm>
#include <cmath>

#include "core/model/error.hpp"
#include "core/schemes/aperture.hpp"
#include "core/schemes/concave_surface.hpp"
#include "core/schemes/principal_axes.hpp"

namespace glbeam {
namespace {

const Vec3 depth_axis(0, 0, 1);
// Of a flat array's normal. With less of it along z, neither side is the +z side.
constexpr double least_depth_part = 0.1;

InputError unknown_facing(std::string_view why) {
  return InputError(
      "the elements {}, so their positions do not tell which way they face; state that with "
      "probe.azimuth_deg "
      "and probe.elevation_deg in a description, or with normals= in from_arrays",
      why);
}

double degrees_between(const Vec3& a, const Vec3& b) {
  return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)) * 180 / pi;
}

class Facing {
 public:
  Facing(const Probe& probe, std::span<const Vec3> positions)
      : probe_(probe), positions_(positions), shape_(positions), pitch_(typical_pitch(probe)) {}

  [[nodiscard]] std::vector<Vec3> normals() const {
    if (!(shape_.spreads[0] > Aperture::length_tolerance) || !std::isfinite(shape_.spreads[0]))
      return std::vector(positions_.size(), depth_axis);
    std::optional<ConcaveSurface> surface = concave_surface(positions_);
    if (surface && !is_pattern_on_a_face(*surface)) {
      if (const std::optional<double> side = facing_side(*surface)) {
        for (Vec3& normal : surface->normals) normal = normal * *side + 0.0;
        return std::move(surface->normals);
      }
    }
    return std::vector(positions_.size(), common_normal());
  }

 private:
  // Whether what looks like a curve is only how a flat probe's elements are laid out.
  [[nodiscard]] bool is_pattern_on_a_face(const ConcaveSurface& surface) const {
    if (positions_.size() < 8 && !(surface.round && surface.axis != Vec3(0))) return true;
    if (std::abs(surface.axis.z) < least_depth_part) return false;
    if (surface.round) return positions_.size() < 8;
    const double room = glm::distance(nearest_element(probe_, shape_.mean).position, shape_.mean);
    if (positions_.size() < 16 || room < 2 * pitch_ || lists_rows_and_columns()) return true;

    const Vec3& first = surface.normals.front();
    const auto parallel = [&](const Vec3& normal) { return std::abs(glm::dot(normal, first)) > 0.98; };
    if (!std::ranges::all_of(surface.normals, parallel)) return false;
    const double length = width_along(glm::cross(first, surface.axis));
    if (static_cast<double>(positions_.size()) * pitch_ > 3.5 * length) return false;
    const double gap = width_along(first) / length;
    if (gap > 0.3 && gap < 0.75) throw unknown_facing("form two rows, of one probe or of two opposite ones");
    return gap <= 0.3;
  }

  // A row-column array whose lines are listed by their ends: two runs, along x and y, from one corner.
  [[nodiscard]] bool lists_rows_and_columns() const {
    const auto [left, right] = std::ranges::minmax(positions_, {}, [](const Vec3& point) { return point.x; });
    const auto [front, back] = std::ranges::minmax(positions_, {}, [](const Vec3& point) { return point.y; });
    for (const double x : {left.x, right.x}) {
      for (const double y : {front.y, back.y}) {
        const auto on_edge = [&](const Vec3& point) {
          return std::min(std::abs(point.x - x), std::abs(point.y - y)) < Aperture::length_tolerance;
        };
        const Vec3 corner(x, y, shape_.mean.z);
        if (std::ranges::all_of(positions_, on_edge))
          return glm::distance(nearest_element(probe_, corner).position, corner) < 1.5 * pitch_;
      }
    }
    return false;
  }

  // 1 for the concave side and -1 for the convex one. Nothing if the probe is better taken as flat.
  [[nodiscard]] std::optional<double> facing_side(const ConcaveSurface& surface) const {
    Vec3 opening(0);
    for (const Vec3& normal : surface.normals) opening += normal / static_cast<double>(positions_.size());
    const auto turn = [&](const Vec3& normal) { return degrees_between(normal, opening); };
    const auto [least, most] = std::ranges::minmax(surface.normals, {}, turn);
    const double half_angle = glm::length(opening) < 0.1 ? 180 : turn(most);
    const double crown_tilt = half_angle < 180 ? degrees_between(-opening, depth_axis) : 90;
    const bool arc = surface.round && surface.axis != Vec3(0);
    const bool upright = (crown_tilt < 35 || crown_tilt > 145) && half_angle < (arc ? 90 : 30);
    // Errors of position must not turn a flat probe's elements aside.
    const bool well_fitted = surface.round && positions_.size() >= 16 && half_angle < 90;
    if (!upright && (half_angle < 5 || (surface.bend < 0.5 * pitch_ && !well_fitted))) return std::nullopt;
    if (half_angle > 120 && !faces_middle(surface)) return std::nullopt;
    // No convex probe goes further round than this.
    if (half_angle > (arc ? 90.5 : 65)) return 1;
    if (crown_tilt > 75) return 1;
    const bool roof = turn(least) > 15;
    const bool deep_dome = surface.axis == Vec3(0) && half_angle > 50;
    // The convex probes that span nearly half a circle are the small ones, for cavities.
    const bool half_ring = half_angle > 80 && width_along(shape_.axes[0]) > 40e-3;
    if (crown_tilt > 35 || roof || deep_dome || half_ring)
      throw unknown_facing("bulge towards +z, but not as a convex probe does");
    return -1;
  }

  // Parallel panels that lie side by side, one a step ahead, do not face each other.
  [[nodiscard]] bool faces_middle(const ConcaveSurface& surface) const {
    double ahead = 0;
    double away = 0;
    for (std::size_t k = 0; k < positions_.size(); ++k) {
      const Vec3 to_middle = across(shape_.mean - positions_[k], surface.axis);
      ahead += glm::dot(to_middle, surface.normals[k]);
      away += glm::length(to_middle);
    }
    return ahead > 0.3 * away;
  }

  // That of a tilted line or plane, or else +z.
  [[nodiscard]] Vec3 common_normal() const {
    const auto& [length, width, thickness] = shape_.spreads;
    const bool line = width < 0.4 * pitch_ || width < 0.02 * length;
    const Vec3 normal = line ? across(depth_axis, shape_.axes[0]) : shape_.axes[2] * shape_.axes[2].z;
    const double depth_part = glm::length(normal);
    const double rise = width_along(depth_axis);
    const bool flat = rise > 15 * (line ? width : thickness);
    if (flat && depth_part > least_depth_part)
      return depth_part < std::cos(pi / 180) ? normal / depth_part + 0.0 : depth_axis;
    if (!is_stacked_in_depth()) return depth_axis;
    throw unknown_facing(flat ? "lie in a line or a plane that runs along z"
                              : "lie behind one another, and form no ring, bowl or pair of panels");
  }

  // Whether, facing +z, many elements would have others straight ahead.
  [[nodiscard]] bool is_stacked_in_depth() const {
    const std::size_t picks = std::min<std::size_t>(positions_.size(), 64);
    std::size_t hidden = 0;
    for (std::size_t pick = 0; pick < picks; ++pick) {
      const Vec3& point = positions_[pick * positions_.size() / picks];
      const auto is_ahead = [&](const Vec3& other) {
        const Vec3 offset = other - point;
        return offset.z > 0.9 * pitch_ && std::hypot(offset.x, offset.y) < 0.25 * offset.z;
      };
      hidden += std::ranges::any_of(positions_, is_ahead) ? 1 : 0;
    }
    return 5 * hidden > picks;
  }

  [[nodiscard]] double width_along(const Vec3& direction) const {
    const auto along = [&](const Vec3& point) { return glm::dot(point, direction); };
    const auto [low, high] = std::ranges::minmax(positions_, {}, along);
    return along(high) - along(low);
  }

  const Probe& probe_;
  std::span<const Vec3> positions_;
  PrincipalAxes shape_;
  double pitch_;
};

}  // namespace

Probe probe_from_positions(std::span<const Vec3> positions) {
  Probe probe;
  for (const Vec3& position : positions) probe.push_back({position});
  if (probe.empty()) return probe;
  const std::vector<Vec3> normals = Facing(probe, positions).normals();
  for (std::size_t k = 0; k < probe.size(); ++k) probe[k].normal = normals[k];
  return probe;
}

}  // namespace glbeam
