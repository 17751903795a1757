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
  const auto half_width = [&](double z) { return region.half_width + region.widening * z; };
  // From fractions of the half width and of the height.
  const auto place = [&](double aside, double down) {
    const double z = region.top + down * height;
    return Vec3(aside * half_width(z), 0, z);
  };
  const Vec3 cyst = place(-0.45, 0.5);
  const Vec3 lesion = place(0.45, 0.5);
  const double radius = std::min(0.13 * height, 0.3 * half_width(cyst.z));

  // The standard fixes this engine's numbers, but not those of its distributions.
  std::mt19937 engine(1);
  const auto uniform = [&] { return (static_cast<double>(engine()) + 0.5) / 4294967296.0; };
  Phantom phantom;
  while (static_cast<int>(phantom.still.size()) < scatterers) {
    const double x = (2 * uniform() - 1) * half_width(region.bottom);
    const Vec3 position(x, 0, region.top + uniform() * height);
    const double amplitude = uniform() < 0.5 ? -1 : 1;
    if (std::abs(x) > half_width(position.z) || glm::distance(position, cyst) < radius) continue;
    phantom.still.push_back(
        {position, glm::distance(position, lesion) < 0.7 * radius ? 2.5 * amplitude : amplitude});
  }

  constexpr double wire_amplitude = 16;
  const Vec3 reach = Vec3(0.02, 0, 0.005) * height;
  for (const double down : {0.15, 0.325, 0.5, 0.675, 0.85}) {
    phantom.swaying.push_back({{place(0, down), wire_amplitude}, reach});
  }
  for (const double aside : {-0.6, -0.3, 0.3, 0.6}) {
    phantom.swaying.push_back({{place(aside, 0.15), wire_amplitude}, reach});
    phantom.swaying.push_back({{place(aside, 0.85), wire_amplitude}, -reach});
  }
  return phantom;
}

Phantom helix_phantom(double radius, double top, double bottom, double spacing) {
  const double winding = 2 * pi;
  const int beads = static_cast<int>(std::hypot(winding * radius, bottom - top) / spacing);
  Phantom phantom;
  for (int bead = 0; bead <= beads; ++bead) {
    const double along = static_cast<double>(bead) / beads;
    for (const double strand : {0.0, pi}) {
      phantom.swaying.push_back(
          turning_bead(radius, strand + winding * along, std::lerp(top, bottom, along)));
    }
  }
  // Brighter beads on the axis give the slices something to cross.
  for (const double along : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    phantom.still.push_back({{0, 0, std::lerp(top, bottom, along)}, along == 0.5 ? 1.6 : 1});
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
