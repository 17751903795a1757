#include "core/model/rays.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace glbeam {
namespace {

Vec3 unit_or_zero(const Vec3& vector) { return vector / std::max(glm::length(vector), 1e-300); }

// The sine over the speed is the same in every layer, and the way to the side rises with it.
QuickestRay through_parallel_planes(std::span<const Leg> legs, const Vec3& source, const Vec3& offset) {
  const Vec3 normal = normal_at(*legs.front().end, 0);
  std::vector<double> rises;
  double height = glm::dot(source, normal);
  double fastest = 0;
  for (const Leg& leg : legs) {
    const double next = leg.end != nullptr ? leg.end->depth * normal.z : glm::dot(source + offset, normal);
    rises.push_back(next - std::exchange(height, next));
    fastest = std::max(fastest, leg.speed);
  }
  const Vec3 aside = across(offset, normal);
  const auto cosine = [](double sine) { return std::sqrt(1 - sine * sine); };
  double low = 0;
  double high = 1 / fastest;
  for (int halving = 0; halving < 48; ++halving) {
    const double middle = (low + high) / 2;
    double reach = 0;
    for (std::size_t i = 0; i < legs.size(); ++i)
      reach += std::abs(rises[i]) * middle * legs[i].speed / cosine(middle * legs[i].speed);
    (reach < glm::length(aside) ? low : high) = middle;
  }
  const auto direction = [&](std::size_t i) {
    const double sine = low * legs[i].speed;
    return unit_or_zero(aside) * sine + normal * std::copysign(cosine(sine), rises[i]);
  };
  QuickestRay ray{low * glm::length(aside), direction(0), direction(legs.size() - 1)};
  for (std::size_t i = 0; i < legs.size(); ++i)
    ray.time += std::abs(rises[i]) * cosine(low * legs[i].speed) / legs[i].speed;
  return ray;
}

struct Route {
  std::vector<Vec3> points;
  double time = HUGE_VAL;
};

// The quickest route by way of one of `count` samples of each surface, within `reach` of those of `near`.
Route quickest_route(std::span<const Leg> legs, const std::vector<Vec3>& near, double reach, int count) {
  std::vector<Route> routes{{{near.front()}, 0}};
  for (std::size_t leg = 0; leg < legs.size(); ++leg) {
    const Surface* end = legs[leg].end;
    std::vector<Route> onward(end != nullptr ? count : 1);
    for (std::size_t sample = 0; sample < onward.size(); ++sample) {
      Vec3 point = near[leg + 1];
      if (end != nullptr) {
        point.x += reach * (2.0 * static_cast<double>(sample) / (count - 1) - 1);
        point.z = depth_at(*end, point.x);
      }
      const auto time_by = [&](const Route& route) {
        return route.time + glm::distance(route.points.back(), point) / legs[leg].speed;
      };
      const Route& best = *std::ranges::min_element(routes, {}, time_by);
      onward[sample] = {best.points, time_by(best)};
      onward[sample].points.push_back(point);
    }
    routes = std::move(onward);
  }
  return routes.front();
}

QuickestRay through_any_surfaces(std::span<const Leg> legs, const Vec3& source, const Vec3& point) {
  std::vector<Vec3> near(legs.size() + 1, (source + point) / 2.0);
  near.front() = source;
  near.back() = point;
  double reach =
      glm::distance(source, point) + std::abs(depth_at(*legs[legs.size() - 2].end, point.x) - point.z);
  Route route = quickest_route(legs, near, reach, 129);
  for (reach /= 16; reach > 1e-7; reach /= 2) route = quickest_route(legs, route.points, reach, 9);
  return {route.time, unit_or_zero(route.points[1] - source),
          unit_or_zero(point - route.points[legs.size() - 1])};
}

// The first time at which the segment is past the surface, or its end.
double crossing_time(const RaySegment& segment, const Surface& surface, bool rises) {
  const auto is_past = [&](double time) {
    const Vec3 point = segment.at(time);
    return (point.z >= depth_at(surface, point.x)) != rises;
  };
  constexpr int steps = 32;
  double before = segment.start_time;
  for (int step = 1; step <= steps; ++step) {
    double after = std::lerp(segment.start_time, segment.end_time, static_cast<double>(step) / steps);
    if (!is_past(after)) {
      before = after;
      continue;
    }
    for (int halving = 0; halving < 24; ++halving) {
      const double middle = (before + after) / 2;
      (is_past(middle) ? after : before) = middle;
    }
    return before;
  }
  return segment.end_time;
}

}  // namespace

QuickestRay quickest_ray(std::span<const Leg> legs, const Vec3& source, const Vec3& axis, const Vec3& point) {
  const Vec3 offset = across(point - source, axis);
  if (legs.size() == 1)
    return {glm::length(offset) / legs.front().speed, unit_or_zero(offset), unit_or_zero(offset)};
  const auto is_parallel = [&](const Leg& leg) {
    return leg.end->points.empty() && leg.end->tilt_degrees == legs.front().end->tilt_degrees;
  };
  return std::ranges::all_of(legs.first(legs.size() - 1), is_parallel)
             ? through_parallel_planes(legs, source, offset)
             : through_any_surfaces(legs, source, {point.x, source.y, point.z});
}

std::vector<RaySegment> shoot_ray(std::span<const Leg> legs, Vec3 start, Vec3 direction, double duration) {
  std::vector<RaySegment> segments;
  for (std::size_t index = 0; index < legs.size(); ++index) {
    const Leg& leg = legs[index];
    RaySegment segment{start, direction, leg.speed, segments.empty() ? 0 : segments.back().end_time,
                       duration};
    if (leg.end != nullptr)
      segment.end_time = crossing_time(segment, *leg.end, index > 0 && legs[index - 1].reflects);
    segments.push_back(segment);
    if (segment.end_time == duration || index + 1 == legs.size()) break;
    start = segment.at(segment.end_time);
    const std::optional<Vec3> onward =
        deflected(direction, normal_at(*leg.end, start.x), leg, legs[index + 1].speed);
    if (!onward) break;
    direction = *onward;
  }
  return segments;
}

}  // namespace glbeam
