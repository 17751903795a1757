#include "core/schemes/refracted_region.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/rays.hpp"

namespace glbeam {
namespace {

constexpr double radians_per_degree = pi / 180;
// Beyond this little sound passes a surface, and a ray would make the region very wide.
const double least_ray_cosine = std::cos(72 * radians_per_degree);
// Each way about a wedge's own direction, which is about what its sector scans use.
constexpr double wedge_fan = 8 * radians_per_degree;

std::vector<Leg> region_legs(const Refraction& refraction) {
  const Medium& medium = refraction.medium;
  if (medium.map) return {{medium.map->mean}};
  const WavePath& path = refraction.path;
  const Way& way = path.there.shear_after_wall || !path.back.shear_after_wall ? path.there : path.back;
  std::vector<Leg> legs = legs_of(medium, way, refraction.layer_count() - 1);
  static const Surface face;
  if (way.shear_after_wall) {
    legs.back().end = legs.size() > 2 ? legs[legs.size() - 3].end : &face;
  } else if (const std::optional<Surface>& wall = medium.layers.back().bottom) {
    legs.back().end = &*wall;
  }
  return legs;
}

// Those of the straight region, and some between each and its element's normal, since the outermost may not
// pass.
std::vector<Ray> launched_rays(const Coverage& coverage, const Refraction& refraction, double first_speed) {
  std::vector<Ray> rays;
  const std::vector<const Surface*> surfaces = refraction.surfaces();
  const std::size_t stride = std::max<std::size_t>(coverage.elements.size() / 32, 1);
  const auto add_normal = [&](const Element& element) {
    rays.push_back({element.position, element.normal, coverage.ranges});
    if (surfaces.empty()) return;
    const Vec3 uphill = across(
        normal_at(*surfaces[refraction.lens_layers % surfaces.size()], element.position.x), element.normal);
    if (glm::length(uphill) < 0.05) return;
    for (const double part : {-1.0, -0.5, 0.5, 1.0, 2.0})
      rays.push_back({element.position,
                      glm::normalize(element.normal + glm::normalize(uphill) * part * wedge_fan),
                      coverage.ranges});
  };
  for (std::size_t index = 0; index < coverage.elements.size(); index += stride)
    add_normal(coverage.elements[index]);
  add_normal(coverage.elements.back());

  const Vec3& normal = coverage.aperture.normal;
  for (Ray ray : coverage.beam_rays()) {
    const Vec3 aside =
        across(ray.direction, normal) * (coverage.flat ? first_speed / coverage.acquisition.sound_speed : 1);
    for (int eighths = 8; eighths > 0; --eighths) {
      const Vec3 part = aside * (eighths / 8.0);
      if (glm::length(part) >= 1) continue;
      ray.direction = part + normal * std::sqrt(1 - glm::dot(part, part));
      rays.push_back(ray);
    }
  }
  return rays;
}

}  // namespace

Extent refracted_extent(const Coverage& coverage, const Refraction& refraction) {
  const std::vector<Leg> legs = region_legs(refraction);
  const double programmed = coverage.acquisition.sound_speed;
  Extent extent;
  for (const Ray& ray : launched_rays(coverage, refraction, legs.front().speed)) {
    const double first = std::max(ray.ranges.nearest, coverage.ranges.nearest) / programmed;
    const double last = std::min(ray.ranges.farthest, coverage.ranges.farthest) / programmed;
    const std::vector<RaySegment> segments = shoot_ray(legs, ray.start, ray.direction, last);
    const auto is_steep = [&](std::size_t leg) {
      const RaySegment& segment = segments[leg];
      return leg == 0 ||
             std::abs(glm::dot(segment.direction, normal_at(*legs[leg - 1].end, segment.start.x))) >
                 least_ray_cosine;
    };
    const bool is_stopped = segments.size() < legs.size() && segments.back().end_time < last &&
                            !legs[segments.size() - 1].reflects;
    for (std::size_t leg = 0; leg < segments.size() && is_steep(leg); ++leg) {
      const RaySegment& segment = segments[leg];
      if (segment.end_time <= first || (is_stopped && extent.low.x <= extent.high.x)) continue;
      extent.add(segment.at(std::max(first, segment.start_time)));
      // A little beyond a back wall, so that its echo shows whole.
      const double beyond =
          leg + 1 == legs.size() ? nearest_wavelengths * coverage.wavelength / programmed : 0;
      extent.add(segment.at(std::min(segment.end_time + beyond, last)));
    }
  }
  return extent;
}

}  // namespace glbeam
