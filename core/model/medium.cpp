#include "core/model/medium.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <utility>

namespace glbeam {
namespace {

// Where evenly spread points bend one way, that of the parabola through the nearest three. At a corner or a
// step that would swing far out, so there the curve keeps between its points' depths.
double slope_at_point(const std::vector<glm::dvec2>& points, std::size_t index) {
  const auto width = [&](std::size_t i) { return points[i + 1].x - points[i].x; };
  const auto chord = [&](std::size_t i) { return (points[i + 1].y - points[i].y) / width(i); };
  if (points.size() == 2) return chord(0);
  const std::size_t middle = std::clamp<std::size_t>(index, 1, points.size() - 2);
  const double before = chord(middle - 1);
  const double after = chord(middle);
  const double slope = std::lerp(
      before, after,
      (2 * (points[index].x - points[middle].x) + width(middle - 1)) / (width(middle - 1) + width(middle)));

  const auto bends_alike = [&](std::size_t i) {
    return i == 0 || i + 1 == points.size() || (chord(i) - chord(i - 1)) * (after - before) > 0;
  };
  const double ratio = width(middle) / width(middle - 1);
  if (ratio < 4 && ratio > 0.25 && bends_alike(middle - 1) && bends_alike(middle + 1)) return slope;
  if (index != middle) return index < middle ? before : after;
  const double most = before * after > 0 ? 3 * std::min(std::abs(before), std::abs(after)) : 0;
  return std::clamp(slope, -most, most);
}

}  // namespace

double depth_at(const Surface& surface, double x) {
  const std::vector<glm::dvec2>& points = surface.points;
  if (points.empty()) return surface.depth + x * std::tan(surface.tilt_degrees * pi / 180);
  const auto after = static_cast<std::size_t>(
      std::upper_bound(points.begin(), points.end(), x, [](double a, glm::dvec2 b) { return a < b.x; }) -
      points.begin());
  if (after == 0 || after == points.size()) {
    const std::size_t end = after == 0 ? 0 : after - 1;
    return points[end].y + (x - points[end].x) * slope_at_point(points, end);
  }
  const glm::dvec2 step = points[after] - points[after - 1];
  const double t = (x - points[after - 1].x) / step.x;
  const double leaving = slope_at_point(points, after - 1) * step.x - step.y;
  const double arriving = slope_at_point(points, after) * step.x - step.y;
  return points[after - 1].y + t * step.y + t * (1 - t) * ((1 - t) * leaving - t * arriving);
}

Vec3 normal_at(const Surface& surface, double x) {
  const double tilt = surface.tilt_degrees * pi / 180;
  if (surface.points.empty()) return {-std::sin(tilt), 0, std::cos(tilt)};
  constexpr double nudge = 1e-7;
  return glm::normalize(Vec3(depth_at(surface, x - nudge) - depth_at(surface, x + nudge), 0, 2 * nudge));
}

double slowness_at(const SpeedMap& map, const Vec3& point) {
  glm::ivec3 first(0);
  Vec3 fraction(0);
  for (int axis = 0; axis < 3; ++axis) {
    if (map.counts[axis] == 1) continue;
    const double part = (point[axis] - map.first[axis]) / (map.last[axis] - map.first[axis]);
    const double place = std::clamp(part, 0.0, 1.0) * (map.counts[axis] - 1);
    first[axis] = std::min(static_cast<int>(place), map.counts[axis] - 2);
    fraction[axis] = place - first[axis];
  }
  double slowness = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::ivec3 offset(corner % 2, corner / 2 % 2, corner / 4);
    const Vec3 weights = glm::mix(1.0 - fraction, fraction, Vec3(offset));
    const double weight = weights.x * weights.y * weights.z;
    const glm::ivec3 index = first + offset;
    if (weight > 0)
      slowness +=
          weight /
          map.speeds[(static_cast<std::size_t>(index.z) * map.counts.y + index.y) * map.counts.x + index.x];
  }
  return slowness;
}

std::shared_ptr<const SpeedMap> finished_map(SpeedMap map) {
  map.least = map.most = map.speeds.at(0);
  double sum = 0;
  for (const double speed : map.speeds) {
    map.least = std::min(map.least, speed);
    map.most = std::max(map.most, speed);
    sum += speed;
  }
  map.mean = sum / static_cast<double>(map.speeds.size());
  return std::make_shared<SpeedMap>(std::move(map));
}

void move_layers(Medium& medium, int layer, const Surface& plane) {
  const Surface before = std::exchange(medium.layers.at(layer).bottom.value(), plane);
  const double start = depth_at(before, 0);
  // So that layers keep their thickness.
  const double stretch = before.points.empty() ? normal_at(before, 0).z / normal_at(plane, 0).z : 1;
  for (Layer& below : std::span(medium.layers).subspan(layer + 1)) {
    if (!below.bottom) continue;
    Surface& surface = *below.bottom;
    for (glm::dvec2& point : surface.points) point.y = round_to_parts(point.y + plane.depth - start, 1e6);
    if (!surface.points.empty()) continue;
    surface.depth = round_to_parts(plane.depth + (surface.depth - start) * stretch, 1e6);
    surface.tilt_degrees = plane.tilt_degrees + (surface.tilt_degrees - before.tilt_degrees);
  }
}

int layer_at(const Medium& medium, const Vec3& point) {
  int found = 0;
  for (int layer = 1; layer < std::ssize(medium.layers); ++layer) {
    if (point.z >= depth_at(medium.layers[layer - 1].bottom.value(), point.x)) found = layer;
  }
  return found;
}

std::vector<Leg> legs_of(const Medium& medium, const Way& way, int layer) {
  if (way.shear_after_wall && layer + 1 < std::ssize(medium.layers)) return {};
  const auto speed_in = [](const Layer& each, bool shear) {
    return shear ? each.shear_speed.value_or(each.sound_speed) : each.sound_speed;
  };
  std::vector<Leg> legs;
  for (const Layer& each : std::span(medium.layers).first(layer + 1))
    legs.push_back({speed_in(each, way.shear), each.bottom ? &*each.bottom : nullptr});
  if (way.shear_after_wall) {
    legs.back().reflects = true;
    legs.push_back({speed_in(medium.layers.back(), *way.shear_after_wall)});
  }
  legs.back().end = nullptr;
  return legs;
}

std::optional<Vec3> deflected(const Vec3& direction, const Vec3& normal, const Leg& leg, double next_speed) {
  const Vec3 along = across(direction, normal) * (next_speed / leg.speed);
  const double square = 1 - glm::dot(along, along);
  if (square <= 0 || glm::dot(direction, normal) <= 0) return std::nullopt;
  return along + normal * std::sqrt(square) * (leg.reflects ? -1.0 : 1.0);
}

std::vector<const Surface*> Refraction::surfaces() const {
  const bool meets_wall = path.there.shear_after_wall || path.back.shear_after_wall;
  std::vector<const Surface*> all;
  for (const Layer& layer : medium.layers) {
    if (layer.bottom && (meets_wall || &layer != &medium.layers.back())) all.push_back(&*layer.bottom);
  }
  return all;
}

std::optional<Vec3> Refraction::common_normal() const {
  if (medium.map) return std::nullopt;
  const std::vector<const Surface*> all = surfaces();
  for (const Surface* surface : all) {
    if (!surface->points.empty() || surface->tilt_degrees != all.front()->tilt_degrees) return std::nullopt;
  }
  return all.empty() ? Vec3(0, 0, 1) : normal_at(*all.front(), 0);
}

bool Refraction::keeps_line(const Vec3& axis) const {
  if (medium.map || axis == Vec3(0)) return true;
  const std::optional<Vec3> normal = common_normal();
  return normal ? std::abs(glm::dot(axis, *normal)) < 1e-6 : std::abs(axis.y) > 1 - 1e-9;
}

double Refraction::delay_at(const Vec3& position, const Vec3& axis) const {
  double delay = 0;
  double least = HUGE_VAL;
  for (std::size_t index = 0; index < delays.size(); ++index) {
    const Receiver& element = elements[index];
    // Lines that cross are different elements.
    if (glm::length(glm::cross(element.axis, axis)) > 0.5) continue;
    const double gap = distance_to(element, position);
    if (gap < least) delay = delays[index];
    least = std::min(least, gap);
  }
  return delay;
}

double Refraction::speed_at(const Vec3& point, const Way& way) const {
  if (medium.map) return 1 / slowness_at(*medium.map, point);
  return legs_of(medium, way, way.shear_after_wall ? layer_count() - 1 : layer_at(medium, point))
      .back()
      .speed;
}

double Refraction::least_speed() const {
  if (medium.map) return medium.map->least;
  double least = HUGE_VAL;
  for (const Way& way : {path.there, path.back}) {
    for (const Leg& leg : legs_of(medium, way, layer_count() - 1)) least = std::min(least, leg.speed);
  }
  return least;
}

}  // namespace glbeam
