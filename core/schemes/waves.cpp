#include "core/schemes/waves.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/error.hpp"
#include "core/schemes/aperture.hpp"

namespace glbeam {
namespace {

// A beam's edge is blurred over a few wavelengths, and a focus is about this wide times the f-number.
constexpr double margin_wavelengths = 4;
constexpr double focal_margin_wavelengths = 1;

BeamSides parallel_sides(const Transmit& transmit, std::span<const Element> active, const Vec3& sideways) {
  const auto aside = [&](const Element& element) {
    return glm::dot(element.position - transmit.origin, sideways);
  };
  const auto [low, high] = std::ranges::minmax(active, {}, aside);
  return {.across = sideways, .offsets = {aside(low), aside(high)}};
}

// The sides that pass through the source and the outermost elements.
BeamSides fanned_sides(const Transmit& transmit, std::span<const Element> active, const Vec3& sideways) {
  const double sign = transmit.converging ? -1 : 1;
  const auto slope = [&](const Element& element) {
    const Vec3 offset = element.position - transmit.source;
    const double aside = glm::dot(offset, sideways);
    const double ahead = std::max(sign * glm::dot(offset, transmit.direction), 0.01 * std::abs(aside));
    return aside == 0 ? 0 : sign * aside / ahead;
  };
  const auto [low, high] = std::ranges::minmax(active, {}, slope);
  const double source_ahead = glm::dot(transmit.source - transmit.origin, transmit.direction);
  return {sideways, {-slope(low) * source_ahead, -slope(high) * source_ahead}, {slope(low), slope(high)}};
}

// Across both the wave's direction and those edges of the aperture that `tangent` crosses.
Vec3 sideways_of(const Aperture& aperture, int tangent, const Vec3& direction) {
  const Vec3 sideways = glm::cross(aperture.tangents[1 - tangent], direction);
  return glm::length(sideways) > 1e-9 ? glm::normalize(sideways) : aperture.normal;
}

double widest_cone_cosine(const Transmit& transmit, std::span<const Element> active) {
  double cosine = 1;
  for (const Element& element : active) {
    const Vec3 ray = glm::normalize(across(transmit.source - element.position, transmit.axis));
    cosine = std::min(cosine, glm::dot(ray, transmit.direction));
  }
  return std::max(cosine, 0.05);
}

Transmit source_wave(std::span<const Element> active, const Vec3& source, const Vec3& axis,
                     double wavelength) {
  if (active.empty()) throw InputError("a transmit has no active element");
  const bool line = axis != Vec3(0);
  const Element& nearest = nearest_element(active, source);
  const Aperture aperture(active, nearest.normal);
  const double height = glm::dot(source - nearest.position, nearest.normal);
  if (std::abs(height) < Aperture::length_tolerance) {
    Transmit transmit = element_wave({source, nearest.normal}, wavelength);
    if (line) {
      transmit.wave = Wave::line;
      transmit.axis = axis;
      transmit.beam = {BeamSides{glm::normalize(glm::cross(axis, nearest.normal)), {}, {-1, 1}}, BeamSides{}};
    }
    return transmit;
  }

  Transmit transmit{
      .wave = line ? Wave::line : Wave::point, .origin = aperture.center, .source = source, .axis = axis};
  transmit.converging = height > 0;
  transmit.direction =
      glm::normalize(across(source - aperture.center, axis)) * (transmit.converging ? 1.0 : -1.0);
  transmit.beam_margin = margin_wavelengths * wavelength;
  if (transmit.converging) {
    transmit.cone_cosine = widest_cone_cosine(transmit, active);
    const double f_number = std::clamp(0.5 / std::tan(std::acos(transmit.cone_cosine)), 1.0, 20.0);
    transmit.beam_margin = focal_margin_wavelengths * wavelength * f_number;
  }
  if (line) {
    transmit.beam[0] = fanned_sides(transmit, active, glm::cross(axis, transmit.direction));
    if (aperture.extends(1)) transmit.beam[1] = parallel_sides(transmit, active, axis);
    return transmit;
  }
  for (int tangent = 0; tangent < 2; ++tangent) {
    if (!aperture.extends(tangent)) continue;
    transmit.beam[tangent] =
        fanned_sides(transmit, active, sideways_of(aperture, tangent, transmit.direction));
  }
  return transmit;
}

}  // namespace

Vec3 steering(double azimuth, double elevation) {
  return {std::sin(azimuth) * std::cos(elevation), std::sin(elevation),
          std::cos(azimuth) * std::cos(elevation)};
}

Transmit plane_wave(std::span<const Element> active, const Vec3& direction, double wavelength) {
  const Aperture aperture(active, glm::normalize(direction));
  Transmit transmit{.wave = Wave::plane, .origin = aperture.center, .direction = glm::normalize(direction)};
  transmit.beam_margin = margin_wavelengths * wavelength;
  for (int tangent = 0; tangent < 2; ++tangent) {
    if (!aperture.extends(tangent)) continue;
    transmit.beam[tangent] =
        parallel_sides(transmit, active, sideways_of(aperture, tangent, transmit.direction));
  }
  return transmit;
}

Transmit point_wave(std::span<const Element> active, const Vec3& source, double wavelength) {
  return source_wave(active, source, Vec3(0), wavelength);
}

Transmit line_wave(std::span<const Element> active, const Vec3& source, const Vec3& axis, double wavelength) {
  return source_wave(active, source, axis, wavelength);
}

Transmit element_wave(const Element& element, double wavelength) {
  Transmit transmit{.wave = Wave::point,
                    .origin = element.position,
                    .direction = element.normal,
                    .source = element.position};
  // An element sends most of its sound within 45 degrees.
  const Aperture aperture({&element, 1});
  for (int tangent = 0; tangent < 2; ++tangent)
    transmit.beam[tangent] = {aperture.tangents[tangent], {}, {-1, 1}};
  transmit.beam_margin = margin_wavelengths * wavelength;
  return transmit;
}

Transmit light_pulse(double time) { return {.wave = Wave::none, .time_zero = time}; }

Transmit passing(Transmit transmit, const Vec3& point, double time, double sound_speed) {
  transmit.time_zero += time - arrival_time(transmit, point, sound_speed);
  return transmit;
}

Transmit first_firing_at(Transmit transmit, std::span<const Element> active, double time,
                         double sound_speed) {
  if (active.empty()) throw InputError("a transmit has no active element");
  const Element first = std::ranges::min(active, {}, [&](const Element& element) {
    return arrival_time(transmit, element.position, sound_speed);
  });
  return passing(std::move(transmit), first.position, time, sound_speed);
}

}  // namespace glbeam
