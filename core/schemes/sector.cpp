#include "core/schemes/sector.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/error.hpp"
#include "core/schemes/refraction.hpp"
#include "core/schemes/region.hpp"

namespace glbeam {
namespace {

constexpr double sector_degree = pi / 180;
constexpr double most_sector_points = 1024;
constexpr double most_sector_voxels = 128 * 128 * 128;

/// A convex probe's centre of curvature. Each element lies a radius from it along its normal.
std::optional<Vec3> centre_of_curvature(const Coverage& coverage) {
  if (coverage.flat || coverage.enclosing) return std::nullopt;
  const auto count = static_cast<double>(coverage.elements.size());
  Vec3 position(0);
  Vec3 normal(0);
  for (const Element& element : coverage.elements) {
    position += element.position / count;
    normal += element.normal / count;
  }
  double product = 0;
  double square = 0;
  for (const Element& element : coverage.elements) {
    product += glm::dot(element.position - position, element.normal - normal);
    square += glm::dot(element.normal - normal, element.normal - normal);
  }
  if (product <= 0) return std::nullopt;
  return position - normal * (product / square);
}

/// The azimuths and elevations, from `apex`, of the far ends of the beams and of the elements' normals.
Extent scanned_angles(const Coverage& coverage, const Vec3& apex) {
  Extent angles;
  const auto add = [&](const Vec3& end) {
    const Vec3 offset = end - apex;
    angles.add({std::atan2(offset.x, offset.z), std::atan2(offset.y, std::hypot(offset.x, offset.z)), 0});
  };
  const double farthest = coverage.ranges.farthest;
  for (const Element& element : coverage.elements) add(element.position + element.normal * farthest);
  for (const Ray& ray : coverage.beam_rays()) add(ray.start + ray.direction * farthest);
  return angles;
}

/// Whether the probe resolves x and y. Nothing if it surrounds what it images, or images an oblique plane.
std::optional<glm::bvec2> resolved_angles(const Coverage& coverage) {
  if (coverage.enclosing) return std::nullopt;
  const Region region(coverage);
  glm::bvec2 resolved(true);
  for (int axis = 0; axis < 3; ++axis) {
    if (region.extent.size()[axis] > 0) continue;
    const Vec3 thin = glm::abs(region.frame[axis]);
    if (std::max(thin.x, thin.y) < std::cos(1e-3)) return std::nullopt;
    resolved[thin.x > thin.y ? 0 : 1] = false;
  }
  return resolved;
}

/// In whole `parts` of a unit, so that it reads well and survives being saved as text.
Axis sector_axis(double low, double high, double spacing, double parts) {
  const Axis axis{round_to_parts(low, parts), round_to_parts(high, parts),
                  static_cast<int>(std::min(std::ceil((high - low) / spacing), most_sector_points - 1)) + 1};
  return axis.first < axis.last ? axis : Axis{axis.first, axis.first, 1};
}

BeamformSettings with_automatic_sector(const Coverage& coverage, BeamformSettings settings) {
  const std::optional<glm::bvec2> resolved = resolved_angles(coverage);
  if (!resolved) {
    throw InputError(
        "no sector suits a probe that {}; give all of azimuth, elevation, distance, apex_x, apex_y and "
        "apex_z",
        coverage.enclosing ? "surrounds what it images" : "images an oblique plane");
  }
  const Vec3 own = centre_of_curvature(coverage).value_or(coverage.aperture.center);
  const Vec3 apex(settings.apex_x.value_or(round_to_parts(own.x, 1e6)),
                  settings.apex_y.value_or(round_to_parts(own.y, 1e6)),
                  settings.apex_z.value_or(round_to_parts(own.z, 1e6)));
  const double face = glm::dot(coverage.aperture.center - apex, coverage.aperture.normal);
  Extent extent = scanned_angles(coverage, apex);
  extent.low.z = std::max(face + coverage.ranges.nearest, 0.0);
  extent.high.z = face + coverage.ranges.farthest;
  if (const std::optional<Grid>& preferred = coverage.acquisition.preferences.grid)
    extent.high.z = std::min(extent.high.z, bounds(*preferred)[1].z - apex.z);
  if (!settings.distance && extent.high.z <= extent.low.z)
    throw InputError("the sector's apex lies beyond what was recorded; give its distance");
  for (int angle = 0; angle < 2; ++angle) {
    if (!(*resolved)[angle]) extent.low[angle] = extent.high[angle] = 0;
  }

  // A beam is about a wavelength over the aperture wide, in radians.
  const bool volume = resolved->x && resolved->y;
  const double beam = coverage.wavelength / std::max(coverage.width, coverage.wavelength);
  Vec3 spacing(Vec3(beam, beam, 0) / (volume ? 3.0 : 6.0) + Vec3(0, 0, coverage.wavelength / 4));
  const Vec3 points = extent.size() / spacing;
  spacing *= std::max(1.0, std::cbrt(points.x * points.y * points.z / most_sector_voxels));
  const auto degrees = [&](int angle) {
    return sector_axis(extent.low[angle] / sector_degree, extent.high[angle] / sector_degree,
                       spacing[angle] / sector_degree, 100);
  };
  settings.azimuth = settings.azimuth.value_or(degrees(0));
  settings.elevation = settings.elevation.value_or(degrees(1));
  if (!settings.distance) settings.distance = sector_axis(extent.low.z, extent.high.z, spacing.z, 1e6);
  settings.apex_x = apex.x;
  settings.apex_y = apex.y;
  settings.apex_z = apex.z;
  return settings;
}

Axis in_radians(std::string_view name, const Axis& degrees, double limit) {
  if (std::max(std::abs(degrees.first), std::abs(degrees.last)) > limit)
    throw InputError("{} must lie from -{} to {} degrees", name, limit, limit);
  return {degrees.first * sector_degree, degrees.last * sector_degree, degrees.count};
}

/// The name of the first of a sector's parts that is given, or an empty one.
std::string_view given_sector_part(const BeamformSettings& settings) {
  if (settings.azimuth) return "azimuth";
  if (settings.elevation) return "elevation";
  if (settings.distance) return "distance";
  if (settings.apex_x) return "apex_x";
  if (settings.apex_y) return "apex_y";
  return settings.apex_z ? "apex_z" : "";
}

void refuse_box_with_sector(const BeamformSettings& settings) {
  const std::string_view part = given_sector_part(settings);
  if (settings.sector == false) throw InputError("{} is part of a sector, and sector is false", part);
  for (const auto& [name, given] : {std::pair("basis", !settings.basis.empty()),
                                    {"x", settings.x.has_value()},
                                    {"y", settings.y.has_value()},
                                    {"z", settings.z.has_value()}}) {
    if (given) {
      throw InputError("{} cannot go with {}: a sector has azimuth, elevation and distance in its place",
                       name, part.empty() ? "sector" : part);
    }
  }
}

/// A single row that is convex, or that is flat with a fine pitch and steers its beams well past its ends.
bool scans_sector(const Coverage& coverage) {
  const std::optional<glm::bvec2> resolved = resolved_angles(coverage);
  if (!resolved || resolved->x == resolved->y || coverage.aperture.normal.z < std::cos(1e-2)) return false;
  const std::optional<Vec3> centre = centre_of_curvature(coverage);
  const double angle =
      scanned_angles(coverage, centre.value_or(coverage.aperture.center)).size()[resolved->x ? 0 : 1];
  if (centre) return angle < pi;
  const auto makes_beam = [](const Transmit* transmit) {
    return transmit->wave == Wave::plane ||
           (transmit->wave != Wave::none && transmit->source != transmit->origin);
  };
  const Pulse& pulse = coverage.acquisition.pulse;
  const double sent = pulse.is_harmonic() ? pulse.transmit_frequency.value_or(0) : pulse.center_frequency;
  return coverage.flat && coverage.pitch_wavelengths * sent / pulse.center_frequency < 0.7 &&
         std::ranges::all_of(coverage.transmits, makes_beam) &&
         2 * coverage.ranges.farthest * std::sin(angle / 2) > 2.5 * coverage.width;
}

}  // namespace

bool asks_for_sector(const BeamformSettings& settings) {
  return settings.sector == true || !given_sector_part(settings).empty();
}

Grid chosen_sector(const Acquisition& acquisition, const BeamformSettings& settings, const Pulse& pulse) {
  refuse_box_with_sector(settings);
  const bool whole = settings.azimuth && settings.elevation && settings.distance && settings.apex_x &&
                     settings.apex_y && settings.apex_z;
  const BeamformSettings all = whole ? settings : with_automatic_sector({acquisition, pulse}, settings);
  const Axis distance = all.distance.value();
  if (std::min(distance.first, distance.last) < 0) throw InputError("distance cannot be negative");
  Grid grid = Grid::from_axes(in_radians("azimuth", all.azimuth.value(), 180),
                              in_radians("elevation", all.elevation.value(), 90), distance);
  grid.apex = Vec3(all.apex_x.value(), all.apex_y.value(), all.apex_z.value());
  return grid;
}

void fill_in_sector(BeamformSettings& settings, const Grid& sector) {
  // The rounding gives back exactly what `sector_axis` chose.
  const auto along = [&](int index, double unit, double parts) {
    return Axis{round_to_parts(sector.origin[index] / unit, parts),
                round_to_parts((sector.origin + sector.edges.at(index))[index] / unit, parts),
                sector.counts.at(index)};
  };
  const Vec3 apex = sector.apex.value();
  settings.sector = true;
  settings.azimuth = settings.azimuth.value_or(along(0, sector_degree, 100));
  settings.elevation = settings.elevation.value_or(along(1, sector_degree, 100));
  settings.distance = settings.distance.value_or(along(2, 1, 1e6));
  settings.apex_x = apex.x;
  settings.apex_y = apex.y;
  settings.apex_z = apex.z;
}

std::optional<Grid> cropping_sector(const Acquisition& acquisition, const BeamformSettings& beamform,
                                    const DisplaySettings& display) {
  if (asks_for_sector(beamform) || display.crop_to_sector == false) return std::nullopt;
  const bool is_bent = bends_strongly(stated_medium(acquisition, beamform), acquisition.sound_speed);
  if (is_bent && display.crop_to_sector)
    throw InputError("crop_to_sector cannot be used: the medium bends the sector");
  if (!display.crop_to_sector) {
    if (is_bent || beamform.x || beamform.y || !beamform.basis.empty()) return std::nullopt;
    if (!scans_sector({acquisition, acquisition.pulse})) return std::nullopt;
  } else if (!resolved_angles({acquisition, acquisition.pulse})) {
    throw InputError("crop_to_sector cannot be used: this probe scans no sector about z");
  }
  return chosen_sector(acquisition, {}, acquisition.pulse);
}

}  // namespace glbeam
