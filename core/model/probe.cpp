#include "core/model/probe.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/error.hpp"

namespace glbeam {
namespace {

void check_probe_size(double elements, double pitch) {
  if (elements < 1 || elements > max_channels) {
    throw InputError("a probe has 1 to {} elements, not {}", max_channels, elements);
  }
  if (!std::isfinite(pitch) || pitch <= 0) throw InputError("the pitch must be positive, not {} m", pitch);
}

double centered_position(int index, int count, double pitch) { return (index - (count - 1) / 2.0) * pitch; }

// Of the circle through the origin, `a` and `b`.
Vec3 circumcenter(const Vec3& a, const Vec3& b) {
  const Vec3 plane = glm::cross(a, b);
  return glm::cross(b * glm::dot(a, a) - a * glm::dot(b, b), plane) / (2 * glm::dot(plane, plane));
}

// The centre of the circle in the x-z plane that all positions lie on, if it is behind them.
std::optional<Vec3> center_of_curvature(std::span<const Vec3> positions) {
  if (positions.size() < 3) return std::nullopt;
  const auto [left, right] = std::ranges::minmax(positions, {}, [](const Vec3& point) { return point.x; });
  const Vec3 crown = std::ranges::max(positions, {}, [](const Vec3& point) { return point.z; });
  const Vec3 a = left - crown;
  const Vec3 b = right - crown;
  if (a.z > -1e-5 || b.z > -1e-5 || glm::cross(a, b).y == 0) return std::nullopt;
  const Vec3 center = crown + circumcenter(a, b);
  const double radius = glm::distance(center, crown);
  const bool on_arc = std::ranges::all_of(positions, [&](const Vec3& point) {
    return std::abs(std::hypot(point.x - center.x, point.z - center.z) - radius) <
           0.05 * std::min(-a.z, -b.z);
  });
  return on_arc ? std::optional(center) : std::nullopt;
}

// The centre of the circle in the x-z plane that all positions lie on, if they go more than half way round
// it.
std::optional<Vec3> center_of_ring(std::span<const Vec3> positions) {
  constexpr std::size_t fewest_elements = 8;
  constexpr double widest_opening = pi * 179 / 180;
  if (positions.size() < fewest_elements) return std::nullopt;
  const auto chord = [&](const Vec3& point) { return across(point - positions[0], {0, 1, 0}); };
  const Vec3 a =
      chord(std::ranges::max(positions, {}, [&](const Vec3& point) { return glm::length(chord(point)); }));
  const Vec3 b = chord(std::ranges::max(
      positions, {}, [&](const Vec3& point) { return std::abs(glm::cross(a, chord(point)).y); }));
  if (glm::cross(a, b).y == 0) return std::nullopt;
  const Vec3 center = circumcenter(a, b);
  std::vector<double> angles;
  for (const Vec3& position : positions) {
    const Vec3 spoke = chord(position) - center;
    if (!(std::abs(glm::length(spoke) / glm::length(center) - 1) < 0.05)) return std::nullopt;
    angles.push_back(std::atan2(spoke.x, spoke.z));
  }
  std::ranges::sort(angles);
  double opening = angles.front() + 2 * pi - angles.back();
  for (std::size_t k = 1; k < angles.size(); ++k) opening = std::max(opening, angles[k] - angles[k - 1]);
  return opening < widest_opening ? std::optional(positions[0] + center) : std::nullopt;
}

}  // namespace

Probe linear_probe(int elements, double pitch) { return matrix_probe(elements, 1, pitch, pitch); }

Probe convex_probe(int elements, double pitch, double radius) {
  check_probe_size(elements, pitch);
  if (!std::isfinite(radius) || radius <= 0)
    throw InputError("the radius must be positive, not {} m", radius);
  Probe probe;
  for (int index = 0; index < elements; ++index) {
    const double angle = centered_position(index, elements, pitch) / radius;
    const Vec3 normal(std::sin(angle), 0, std::cos(angle));
    probe.push_back({(normal - Vec3(0, 0, 1)) * radius, normal});
  }
  return probe;
}

Probe matrix_probe(int elements_x, int elements_y, double pitch_x, double pitch_y) {
  check_probe_size(elements_x, pitch_x);
  check_probe_size(static_cast<double>(elements_x) * elements_y, pitch_y);
  Probe probe;
  for (int y = 0; y < elements_y; ++y) {
    for (int x = 0; x < elements_x; ++x) {
      probe.push_back(
          {{centered_position(x, elements_x, pitch_x), centered_position(y, elements_y, pitch_y), 0}});
    }
  }
  return probe;
}

Probe probe_from_positions(std::span<const Vec3> positions) {
  const std::optional<Vec3> ring = center_of_ring(positions);
  const std::optional<Vec3> center = ring ? ring : center_of_curvature(positions);
  const double outwards = ring ? -1 : 1;
  Probe probe;
  for (const Vec3& position : positions) {
    probe.push_back({position, center ? outwards * glm::normalize(across(position - *center, {0, 1, 0}))
                                      : Vec3(0, 0, 1)});
  }
  return probe;
}

std::vector<Receiver> probe_receivers(const Probe& probe) {
  std::vector<Receiver> receivers;
  for (const Element& element : probe) {
    receivers.push_back({.position = element.position,
                         .normal = element.normal,
                         .channel = static_cast<int>(receivers.size())});
  }
  return receivers;
}

std::vector<Group> probe_groups(const Probe& probe, std::vector<Transmit> transmits) {
  int event = 0;
  for (Transmit& transmit : transmits) transmit.event = event++;
  return {{std::move(transmits), probe_receivers(probe)}};
}

}  // namespace glbeam
