#include <algorithm>
#include <cmath>
#include <random>

#include "core/simulate/phantom.hpp"

namespace glbeam::simulate {
namespace {

/// A curved tube that narrows, in mm.
struct Branch {
  Vec3 from;
  Vec3 bend;
  Vec3 to;
  double first_radius;
  double last_radius;

  [[nodiscard]] Vec3 at(double part) const {
    return glm::mix(glm::mix(from, bend, part), glm::mix(bend, to, part), part);
  }
};

// The trunk and its first fork lie in the plane y = 0, so that the first slice shows them whole.
constexpr std::array<Branch, 9> vessel_branches{{
    {{-4.6, 0, 8.9}, {-2.6, 0, 8.3}, {-1.2, 0, 7}, 0.42, 0.36},
    {{-1.2, 0, 7}, {-0.3, 0, 6}, {0, 0, 4.8}, 0.3, 0.26},
    {{-1.2, 0, 7}, {0.8, 0, 8}, {4.4, 0, 7.6}, 0.26, 0.12},
    {{0, 0, 4.8}, {-0.6, 0, 3.6}, {-2.4, 0, 2.6}, 0.2, 0.08},
    {{0, 0, 4.8}, {0.4, 1.6, 4.6}, {1.2, 3.8, 3}, 0.2, 0.08},
    {{0, 0, 4.8}, {0, -1.8, 4.8}, {-0.4, -3.8, 3.6}, 0.2, 0.08},
    {{1.0, 0, 7.6}, {1.8, -1.4, 8}, {2.8, -3.6, 8.8}, 0.16, 0.08},
    {{-2.7, 0, 8.1}, {-2.4, 1.8, 7.4}, {-3.0, 3.6, 5.6}, 0.2, 0.08},
    {{0.1, 0, 7.5}, {0, 1.8, 7.8}, {0.2, 3.8, 8.6}, 0.16, 0.08},
}};

struct Cyst {
  Vec3 centre;
  double radius;
};

constexpr std::array<Cyst, 2> cysts{{{{2.4, 0, 4.8}, 1.35}, {{-2.6, -0.2, 5.3}, 0.95}}};

}  // namespace

Phantom vessel_phantom() {
  // The standard fixes this engine's numbers, but not those of its distributions.
  std::mt19937 engine(1);
  const auto uniform = [&] { return (static_cast<double>(engine()) + 0.5) / 2147483648.0 - 1; };
  const auto in_cube = [&] { return Vec3{uniform(), uniform(), uniform()}; };
  const auto scatterer = [](const Vec3& mm, double amplitude) {
    // The receive aperture grows with depth, and the sum with it.
    return Scatterer{mm * 1e-3, amplitude * std::pow(6 / mm.z, 1.3)};
  };

  Phantom phantom;
  while (std::ssize(phantom.still) < 24'000) {
    const Vec3 at = in_cube() * Vec3(4.6, 4.6, 4.2) + Vec3(0, 0, 6);
    if (std::ranges::none_of(cysts,
                             [&](const Cyst& cyst) { return glm::distance(at, cyst.centre) < cyst.radius; }))
      phantom.still.push_back(scatterer(at, uniform() < 0 ? -1 : 1));
  }

  // As if filled with a contrast agent: strong scatterers, as many in each millimetre of any branch.
  for (const Branch& branch : vessel_branches) {
    const int count = static_cast<int>(60 * glm::distance(branch.from, branch.to));
    for (int index = 0; index < count; ++index) {
      const double part = (index + 0.5) / count;
      const double radius = std::lerp(branch.first_radius, branch.last_radius, part);
      const Vec3 at = branch.at(part) + in_cube() * radius;
      phantom.still.push_back(scatterer(at, std::copysign(9 * std::sqrt(radius / 0.3), uniform())));
    }
  }

  // Wires along y, which sway.
  for (const double x : {0.9, 2.2, 3.5}) {
    for (int step = -20; step <= 20; ++step)
      phantom.swaying.push_back({scatterer({x, 0.2 * step, 2.9}, 14), {0.15e-3, 0, 0}});
  }
  return phantom;
}

}  // namespace glbeam::simulate
