#include "core/schemes/automatic.hpp"

#include <algorithm>
#include <cmath>

#include "core/schemes/refracted_region.hpp"

namespace glbeam {
namespace {

constexpr double most_plane_points = 1024;
constexpr double most_volume_voxels = 128 * 128 * 128;

// Positions are whole micrometres, so that they read well and survive being saved as text.
Axis spanning_axis(double low, double high, double spacing) {
  const auto rounded = [](double length) { return round_to_parts(length, 1e6); };
  if (high - low <= Aperture::length_tolerance)
    return {rounded((low + high) / 2), rounded((low + high) / 2), 1};
  return {rounded(low), rounded(high),
          static_cast<int>(std::min(std::ceil((high - low) / spacing), most_plane_points - 1)) + 1};
}

std::array<Axis, 3> spanning_axes(const Extent& extent, Vec3 spacing) {
  const Vec3 points = extent.size() / spacing;
  spacing *= std::max(1.0, std::cbrt(points.x * points.y * points.z / most_volume_voxels));
  std::array<Axis, 3> axes;
  for (int axis = 0; axis < 3; ++axis)
    axes[axis] = spanning_axis(extent.low[axis], extent.high[axis], spacing[axis]);
  return axes;
}

// The second tangent of a single row has no width, so a ray must also be steered along it.
bool ends_beside(const Ray& ray, const Aperture& aperture) {
  const Vec3 end = ray.start + ray.direction * ray.ranges.farthest - aperture.center;
  return std::abs(glm::dot(end, aperture.tangents[0])) > aperture.widths[0] / 2 ||
         (std::abs(glm::dot(end, aperture.tangents[1])) > aperture.widths[1] / 2 &&
          std::abs(glm::dot(ray.direction, aperture.tangents[1])) > 0.1);
}

}  // namespace

Grid automatic_grid(const Acquisition& acquisition, const Pulse& pulse) {
  const Coverage coverage(acquisition, pulse);
  const Region region(coverage);
  const Vec3 size = region.extent.size();
  const bool volume = std::min({size.x, size.y, size.z}) > 0;
  // Echoes are shortest along the way they come, and inside a ring they come every way.
  const Vec3 depth = glm::abs(coverage.aperture.normal * region.frame);
  Vec3 spacing(coverage.wavelength / (volume ? 2 : 3));
  for (int axis = 0; axis < 3; ++axis) {
    if (coverage.enclosing || depth[axis] > 0.57) spacing[axis] = coverage.wavelength / 4;
  }
  const auto [x, y, z] = spanning_axes(region.extent, spacing);
  Grid grid = Grid::from_axes(x, y, z);
  grid.origin = region.frame * grid.origin;
  for (Vec3& edge : grid.edges) edge = region.frame * edge;
  return grid;
}

Grid refracted_grid(const Acquisition& acquisition, const Pulse& pulse, const Refraction& refraction,
                    bool any_surface) {
  Grid straight = automatic_grid(acquisition, pulse);
  Coverage coverage(acquisition, pulse);
  coverage.set_face_speed(refraction.speed_at(coverage.aperture.center, {}));
  Extent extent = refracted_extent(coverage, refraction);
  if (any_surface) {
    const double fastest = refraction.speed_at({0, 0, 1e3}, {refraction.path.there.shear});
    extent.high.z = std::max(extent.high.z, coverage.aperture.center.z +
                                                coverage.ranges.farthest * fastest / acquisition.sound_speed);
  }
  if (coverage.enclosing || !(extent.size().z > 0)) return straight;
  const auto [low, high] = bounds(straight);
  if (high.y - low.y <= Aperture::length_tolerance) extent.low.y = extent.high.y = low.y;
  // The deepest layer is the one of interest, but those before it should still show.
  const double speed =
      refraction.speed_at({extent.middle().x, extent.middle().y, extent.high.z}, refraction.path.there);
  const double wavelength = std::min(speed, 2 * refraction.least_speed()) / pulse.center_frequency;
  const double lateral = wavelength / (extent.size().y > 0 ? 2 : 3);
  const auto [x, y, z] = spanning_axes(extent, {lateral, lateral, wavelength / 4});
  return Grid::from_axes(x, y, z);
}

double automatic_f_number(const Acquisition& acquisition, const Pulse& pulse, double face_speed) {
  Coverage coverage(acquisition, pulse);
  coverage.set_face_speed(face_speed);
  // A Hann window is down to a half at 45 degrees with 0.25, and at 27 with 0.5.
  if (coverage.has_fine_pitch()) return 0.25;
  if (coverage.enclosing) return 0.5;
  // A wider cone lets in more of the grating lobes, so it opens only until what lies beside the probe still
  // has a quarter of the weight.
  double f_number = coverage.pitch_wavelengths < 0.8 ? 0.75 : 1;
  if (!coverage.flat) return f_number;
  const Vec3& normal = coverage.aperture.normal;
  for (const Ray& ray : coverage.beam_rays()) {
    const double aside = glm::length(across(across(ray.direction, normal), ray.receiver_axis));
    if (aside > 0 && ends_beside(ray, coverage.aperture))
      f_number = std::min(f_number, glm::dot(ray.direction, normal) / aside / 3);
  }
  return std::max(round_to_parts(f_number, 20), 0.25);
}

bool automatic_transmit_apodization(const Acquisition& acquisition) {
  std::size_t count = 0;
  bool focused = false;
  std::vector<const Transmit*> planes;
  for (const Group& group : acquisition.groups) {
    for (const Transmit& transmit : group.transmits) {
      if (!transmit.converging && transmit.wave == Wave::point && transmit.source != transmit.origin)
        return true;
      if (transmit.wave == Wave::plane && transmit.beam[0].across != Vec3(0)) planes.push_back(&transmit);
      focused = focused || transmit.converging;
      ++count;
    }
  }
  if (count == 1 || (!focused && planes.empty())) return false;
  if (focused) return true;
  const Coverage coverage(acquisition, acquisition.pulse);
  return std::ranges::any_of(planes, [&](const Transmit* plane) {
    const auto [one, other] = plane->beam[0].offsets;
    const double slant = coverage.enclosing ? 1 : glm::dot(plane->direction, coverage.aperture.normal);
    return std::abs(other - one) < 0.6 * coverage.width * slant;
  });
}

double pitch_in_wavelengths(const Acquisition& acquisition) {
  const double wavelength = acquisition.sound_speed / acquisition.pulse.center_frequency;
  return typical_pitch(receiving_elements(acquisition)) / wavelength;
}

std::array<Axis, 3> enclosing_axes(const Grid& grid) {
  if (const auto axes = grid.axes()) return *axes;
  Extent extent;
  double spacing = HUGE_VAL;
  extent.add(grid.origin);
  for (int index = 0; index < 3; ++index) {
    if (grid.counts[index] == 1) continue;
    extent.low += glm::min(grid.edges[index], Vec3(0));
    extent.high += glm::max(grid.edges[index], Vec3(0));
    spacing = std::min(spacing, glm::length(grid.step(index)));
  }
  return spanning_axes(extent, Vec3(spacing));
}

}  // namespace glbeam
