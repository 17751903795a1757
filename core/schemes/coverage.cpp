#include "core/schemes/coverage.hpp"

#include <algorithm>
#include <cmath>

namespace glbeam {
namespace {

constexpr double one_degree = pi / 180;
// So many focused beams scan lines, and their sides beyond the focus belong to their neighbours.
constexpr std::size_t fewest_scan_lines = 16;

std::vector<const Transmit*> all_transmits(const Acquisition& acquisition) {
  std::vector<const Transmit*> transmits;
  for (const Group& group : acquisition.groups) {
    for (const Transmit& transmit : group.transmits) transmits.push_back(&transmit);
  }
  return transmits;
}

// The least cosine between an element's normal and the aperture's.
double least_alignment(const Probe& elements, const Aperture& aperture) {
  double least = 1;
  for (const Element& element : elements) least = std::min(least, glm::dot(element.normal, aperture.normal));
  return least;
}

Ranges recorded_ranges(const Acquisition& acquisition, const Transmit& transmit, const Vec3& from) {
  const Sampling& sampling = acquisition.sampling;
  const double speed = acquisition.sound_speed / (transmit.wave == Wave::none ? 1 : 2);
  const double first = sampling.start_time - arrival_time(transmit, from, acquisition.sound_speed);
  return {first * speed, (first + acquisition.raw.samples / sampling.rate) * speed};
}

// `direction`, or the nearest to it within `angle` of `normal`.
Vec3 within_cone(const Vec3& direction, const Vec3& normal, double angle) {
  if (glm::dot(direction, normal) >= std::cos(angle)) return direction;
  const Vec3 aside = across(direction, normal);
  if (glm::length(aside) < 1e-9) return normal;
  return normal * std::cos(angle) + glm::normalize(aside) * std::sin(angle);
}

void add_beam_rays(const Coverage& coverage, const Transmit& transmit, const Vec3& receiver_axis,
                   std::vector<Ray>& rays) {
  const Vec3& normal = coverage.aperture.normal;
  const auto add = [&](const Vec3& start, const Vec3& direction, double widest) {
    rays.push_back({start, within_cone(direction, normal, widest),
                    recorded_ranges(coverage.acquisition, transmit, start), receiver_axis});
  };
  const double steering = std::acos(std::clamp(glm::dot(transmit.direction, normal), 0.0, 1.0));
  add(transmit.origin, transmit.direction, steering);
  if (transmit.converging && coverage.transmits.size() >= fewest_scan_lines) return;

  const double widest = std::max(steering, (coverage.has_fine_pitch() ? 60 : 45) * one_degree);
  for (const BeamSides& sides : transmit.beam) {
    if (sides.across == Vec3(0)) continue;
    for (int side = 0; side < 2; ++side) {
      const Vec3 direction = glm::normalize(transmit.direction + sides.across * sides.slopes[side]);
      Vec3 offset = sides.across * sides.offsets[side];
      // Back to where the side leaves the face.
      offset -= direction * (glm::dot(offset, normal) / std::max(glm::dot(direction, normal), 0.01));
      if (!coverage.flat) offset *= std::min(1.0, coverage.width / 2 / glm::length(offset));
      add(transmit.origin + offset, direction, widest);
    }
  }
}

}  // namespace

Probe receiving_elements(const Acquisition& acquisition) {
  Probe elements;
  std::vector<const Receiver*> last_of(max_channels);
  for (const Group& group : acquisition.groups) {
    for (const Receiver& receiver : group.receivers) {
      const auto number = static_cast<std::size_t>(receiver.element.value_or(receiver.channel));
      const Receiver*& last = last_of[number % last_of.size()];
      if (!last || last->position != receiver.position || last->normal != receiver.normal)
        elements.push_back({receiver.position, receiver.normal});
      last = &receiver;
    }
  }
  return elements;
}

Coverage::Coverage(const Acquisition& covered, const Pulse& pulse)
    : acquisition(covered),
      wavelength(covered.sound_speed / pulse.center_frequency),
      transmits(all_transmits(covered)),
      elements(receiving_elements(covered)),
      aperture(elements),
      width(std::max(aperture.widths[0], aperture.widths[1])),
      pitch_wavelengths(typical_pitch(elements) / wavelength) {
  // When one element is scanned, each step changes both the way there and the way back.
  const auto hears_once = [](const Group& group) { return group.receivers.size() == 1; };
  if (std::ranges::all_of(acquisition.groups, hears_once) && transmits.size() == acquisition.groups.size())
    pitch_wavelengths *= 2;

  flat = least_alignment(elements, aperture) > std::cos(2 * one_degree);
  bool opposed = false;
  for (const Transmit* transmit : transmits) {
    const Ranges recorded = recorded_ranges(acquisition, *transmit, transmit->origin);
    ranges = {std::min(ranges.nearest, recorded.nearest), std::max(ranges.farthest, recorded.farthest)};
    if (flat && transmit->wave != Wave::none && glm::dot(transmit->direction, aperture.normal) < 0.5 &&
        glm::dot(transmit->origin - aperture.center, aperture.normal) > nearest_wavelengths * wavelength) {
      elements.push_back({transmit->origin, transmit->direction});
      opposed = true;
    }
  }
  ranges.farthest = std::max(ranges.farthest, nearest_wavelengths * wavelength);
  ranges.nearest = std::max(ranges.nearest, std::min(nearest_wavelengths * wavelength, ranges.farthest / 10));
  flat = flat && !opposed;
  enclosing =
      opposed || (aperture.concave && least_alignment(elements, aperture) < std::cos(55 * one_degree));
}

std::vector<Ray> Coverage::beam_rays() const {
  std::vector<Ray> rays;
  if (enclosing) return rays;
  bool flashes = false;
  bool single_elements = false;
  for (const Group& group : acquisition.groups) {
    for (const Transmit& transmit : group.transmits) {
      if (transmit.wave == Wave::none) {
        flashes = true;
      } else if (transmit.wave != Wave::plane && transmit.source == transmit.origin) {
        single_elements = true;
        rays.push_back({transmit.origin, aperture.normal, ranges});
      } else if (!group.receivers.empty()) {
        add_beam_rays(*this, transmit, group.receivers.front().axis, rays);
      }
    }
  }
  // Light and single elements reach everywhere, so the bound is what the receivers hear well.
  const bool sector = has_fine_pitch() && (flashes || single_elements);
  if (!flat || !(sector || flashes)) return rays;
  const double angle = (sector ? 45 : 18) * one_degree;
  for (int tangent = 0; tangent < 2; ++tangent) {
    for (const double side : {-1, 1}) {
      const Vec3 aside = aperture.tangents[tangent] * side;
      rays.push_back({aperture.center + aside * (flashes ? aperture.widths[tangent] / 2 : 0),
                      aperture.normal * std::cos(angle) + aside * std::sin(angle),
                      {ranges.nearest / std::cos(angle), ranges.farthest}});
    }
  }
  return rays;
}

}  // namespace glbeam
