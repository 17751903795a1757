#include "core/simulate/phantom.hpp"

#include <cmath>
#include <random>

namespace glbeam::simulate {
namespace {

Phantom::Swaying turning_bead(double radius, double angle, double depth) {
  constexpr double turn = 0.2;  // radians each way
  const Vec3 outward(std::cos(angle), std::sin(angle), 0);
  return {{outward * radius + Vec3(0, 0, depth)}, Vec3(-outward.y, outward.x, 0) * radius * turn};
}

}  // namespace

std::vector<Scatterer> Phantom::moving(double swing) const {
  std::vector<Scatterer> scatterers;
  scatterers.reserve(swaying.size());
  for (const auto& [scatterer, reach] : swaying) {
    scatterers.push_back({scatterer.position + reach * swing, scatterer.amplitude});
  }
  return scatterers;
}

Phantom tissue_phantom(const TissueRegion& region, int scatterers) {
  const double height = region.bottom - region.top;
  const auto half_width = [&](double depth) {
    return region.half_width * (region.apex ? depth - *region.apex : 1);
  };
  // From fractions of the half width and of the height.
  const auto scatterer = [&](double aside, double down, double amplitude) {
    const double depth = region.top + down * height;
    const double angle = aside * region.half_width;
    const Vec3 position = region.apex ? Vec3(0, 0, *region.apex) +
                                            Vec3(std::sin(angle), 0, std::cos(angle)) * (depth - *region.apex)
                                      : Vec3(aside * region.half_width, 0, depth);
    return Scatterer{position,
                     amplitude * std::pow(2 * depth / (region.top + region.bottom), region.gain_exponent)};
  };
  const Vec3 cyst = scatterer(-0.45, 0.5, 0).position;
  const Vec3 lesion = scatterer(0.45, 0.5, 0).position;
  const double radius = std::min(0.13 * height, 0.3 * half_width(cyst.z));

  // The standard fixes this engine's numbers, but not those of its distributions.
  std::mt19937 engine(1);
  const auto uniform = [&] { return (static_cast<double>(engine()) + 0.5) / 4294967296.0; };
  Phantom phantom;
  while (static_cast<int>(phantom.still.size()) < scatterers) {
    const double aside = 2 * uniform() - 1;
    const double down = uniform();
    Scatterer speck = scatterer(aside, down, uniform() < 0.5 ? -1 : 1);
    const bool thinned = uniform() * half_width(region.bottom) > half_width(region.top + down * height);
    if (thinned || glm::distance(speck.position, cyst) < radius) continue;
    if (glm::distance(speck.position, lesion) < 0.7 * radius) speck.amplitude *= 2.5;
    phantom.still.push_back(speck);
  }

  constexpr double wire_amplitude = 16;
  const Vec3 reach = Vec3(0.02, 0, 0.005) * height;
  for (const double down : {0.15, 0.325, 0.5, 0.675, 0.85}) {
    phantom.swaying.push_back({scatterer(0, down, wire_amplitude), reach});
  }
  for (const double aside : {-0.6, -0.3, 0.3, 0.6}) {
    phantom.swaying.push_back({scatterer(aside, 0.15, wire_amplitude), reach});
    phantom.swaying.push_back({scatterer(aside, 0.85, wire_amplitude), -reach});
  }
  return phantom;
}

Phantom plate_phantom(double top, double bottom, double slope) {
  const double thickness = bottom - top;
  Phantom phantom;
  // So close together, scatterers reflect as a mirror does.
  for (int step = -300; step <= 300; ++step) {
    const double x = step * 0.1e-3;
    phantom.still.push_back({{x, 0, top + slope * x - 1e-6}, 0.6});
    if (step % 3 == 0) phantom.still.push_back({{x, 0, bottom + slope * x}, 0.12});
  }
  for (int hole = -2; hole <= 2; ++hole)
    phantom.swaying.push_back(
        {{{thickness * hole / 6, 0, top + thickness * (0.5 + hole / 8.0)}}, {thickness / 50, 0, 0}});
  return phantom;
}

Phantom globe_phantom(double radius, double depth, int beads_per_quarter) {
  const Vec3 center(0, 0, depth);
  Phantom phantom{.still = {{center, 1.5}}};
  for (int axis = 0; axis < 3; ++axis) {
    for (int bead = 0; bead < 4 * beads_per_quarter; ++bead) {
      const double angle = (bead + 0.5) * pi / (2 * beads_per_quarter);
      Vec3 outward(0);
      outward[(axis + 1) % 3] = std::cos(angle);
      outward[(axis + 2) % 3] = std::sin(angle);
      Vec3 hub(0);
      hub[axis] = 1;
      const Vec3 position = center + outward * radius;
      // The receive aperture grows with depth, and the sum with it.
      const double amplitude = std::pow(depth / position.z, 2);
      phantom.swaying.push_back({{position, amplitude}, glm::cross(hub, outward) * (0.1 * radius)});
    }
  }
  return phantom;
}

Phantom bead_phantom(double radius, double top, double bottom) {
  Phantom phantom{.still = {{{0, 0, (top + bottom) / 2}, 1.3}}};
  for (int corner = 0; corner < 8; ++corner) {
    const double along = (corner < 4 ? corner : corner + 1) / 8.0;
    phantom.swaying.push_back(turning_bead(radius, corner * pi / 2, std::lerp(top, bottom, along)));
  }
  return phantom;
}

}  // namespace glbeam::simulate
