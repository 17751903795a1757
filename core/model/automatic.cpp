#include "core/model/automatic.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/aperture.hpp"

namespace glbeam {
namespace {

constexpr double fine_pitch_wavelengths = 0.6;
constexpr double one_degree = pi / 180;
constexpr double most_plane_points = 1024;
constexpr double most_volume_voxels = 128 * 128 * 128;

// The range of some points' coordinates.
struct Extent {
  void add(const Vec3& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  [[nodiscard]] Vec3 size() const { return high - low; }

  Vec3 low{HUGE_VAL};
  Vec3 high{-HUGE_VAL};
};

// What the automatic choices need to know of an acquisition.
class Survey {
 public:
  Survey(const Acquisition& acquisition, const Pulse& pulse)
      : wavelength(acquisition.sound_speed / pulse.center_frequency) {
    for (const Group& group : acquisition.groups) {
      for (const Receiver& receiver : group.receivers)
        elements.push_back({receiver.position, receiver.normal});
      for (const Transmit& transmit : group.transmits) transmits.push_back(&transmit);
    }
    const Aperture aperture(elements);
    flat = std::ranges::all_of(
        elements, [&](const Element& element) { return glm::dot(element.normal, aperture.normal) > 0.9999; });
    width = std::max(aperture.widths[0], aperture.widths[1]);
    choose_frame(aperture);
    measure_ranges(acquisition);
    keep_within_ring(aperture);
    pitch_wavelengths = typical_pitch() / wavelength;
  }

  /// `vector` in the frame's coordinates.
  [[nodiscard]] Vec3 local(const Vec3& vector) const {
    return {glm::dot(vector, frame[0]), glm::dot(vector, frame[1]), glm::dot(vector, frame[2])};
  }

  /// Half the opening of a phased array's sector along a lateral axis; 0 for other probes.
  [[nodiscard]] double sector_angle(int axis) const {
    if (!flat) return 0;
    const bool fine = pitch_wavelengths <= fine_pitch_wavelengths;
    const bool deep = farthest >= 2.5 * width;
    double widest = 0;
    const auto widen = [&](const Vec3& ray) {
      widest = std::max(widest, std::atan2(std::abs(local(ray)[axis]), local(ray).z));
    };
    for (const Transmit* transmit : transmits) {
      // Near a coarse array, diverging waves fill the region under it, and no sector.
      if (!deep && !fine && transmit->wave != Wave::plane && !transmit->converging) continue;
      widen(transmit->direction);
      if (transmit->converging || (transmit->source == transmit->origin && !fine)) continue;
      for (const BeamSides& sides : transmit->beam) {
        for (const double slope : sides.slopes) widen(transmit->direction + sides.across * slope);
      }
    }
    const double angle = std::min(widest, 45 * one_degree);
    const bool passes_aperture = farthest * std::sin(angle) > width / 2;
    return angle > (fine ? 10 : 25) * one_degree && (deep || passes_aperture) ? angle : 0;
  }

  double wavelength;
  Probe elements;
  std::vector<const Transmit*> transmits;
  bool flat = true;
  double width = 0;
  double pitch_wavelengths = 1;
  double nearest = HUGE_VAL;  ///< The ranges whose echoes the first and the last sample hold.
  double farthest = 0;
  /// The world's axes, unless a flat probe is tilted or a one-dimensional one lies askew.
  std::array<Vec3, 3> frame{Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)};

 private:
  void choose_frame(const Aperture& aperture) {
    const Vec3& tangent = aperture.tangents[0];
    const bool tilted = std::hypot(aperture.normal.x, aperture.normal.y) > 1e-4;
    const bool askew = !aperture.extends(1) && std::min(std::abs(tangent.x), std::abs(tangent.y)) > 1e-4;
    if (flat && (tilted || askew)) frame = {tangent, aperture.tangents[1], aperture.normal};
  }

  void measure_ranges(const Acquisition& acquisition) {
    const Sampling& sampling = acquisition.sampling;
    const double duration = acquisition.raw.samples / sampling.rate;
    for (const Transmit* transmit : transmits) {
      const double speed = acquisition.sound_speed / (transmit->wave == Wave::none ? 1 : 2);
      const double first =
          sampling.start_time - arrival_time(*transmit, transmit->origin, acquisition.sound_speed);
      nearest = std::min(nearest, first * speed);
      farthest = std::max(farthest, (first + duration) * speed);
    }
    farthest = std::max(farthest, 4 * wavelength);
    nearest = std::max(nearest, std::min(4 * wavelength, farthest / 10));
  }

  // Elements that face each other image only what lies between them.
  void keep_within_ring(const Aperture& aperture) {
    Vec3 middle(0);
    for (const Element& element : elements) middle += element.position / static_cast<double>(elements.size());
    bool surrounds = false;
    double diameter = 0;
    for (const Element& element : elements) {
      if (glm::dot(element.normal, middle - element.position) <= 0) return;
      surrounds = surrounds || glm::dot(element.normal, aperture.normal) < 0;
      diameter = std::max(diameter, glm::distance(element.position, elements.front().position));
    }
    if (surrounds) farthest = std::min(farthest, std::max(diameter - nearest, nearest));
  }

  // The median distance to the nearest neighbour, over a few elements.
  [[nodiscard]] double typical_pitch() const {
    std::array<double, 9> gaps{};
    for (std::size_t pick = 0; pick < gaps.size(); ++pick) {
      const Vec3& position = elements[(elements.size() - 1) * pick / (gaps.size() - 1)].position;
      gaps[pick] = HUGE_VAL;
      for (const Element& other : elements) {
        const double gap = glm::distance(position, other.position);
        if (gap > Aperture::length_tolerance) gaps[pick] = std::min(gaps[pick], gap);
      }
    }
    std::ranges::sort(gaps);
    return gaps[gaps.size() / 2];
  }
};

// In the survey's frame. An axis that nothing resolves has no extent.
Extent imaged_extent(const Survey& survey) {
  Extent extent;
  for (const Element& element : survey.elements) {
    for (const double range : {survey.nearest, survey.farthest}) {
      extent.add(survey.local(element.position + element.normal * range));
    }
  }
  Extent directions;
  Extent sources;
  Extent apertures;
  for (const Transmit* transmit : survey.transmits) {
    if (transmit->wave == Wave::none) continue;
    directions.add(survey.local(transmit->direction));
    sources.add(survey.local(transmit->wave == Wave::plane ? transmit->origin : transmit->source));
    apertures.add(survey.local(transmit->origin));
    for (const BeamSides& sides : transmit->beam) {
      for (const double offset : sides.offsets)
        apertures.add(survey.local(transmit->origin + sides.across * offset));
    }
  }
  for (int axis = 0; axis < 2; ++axis) {
    const bool by_receivers = extent.size()[axis] > Aperture::length_tolerance;
    if (!by_receivers &&
        (directions.size()[axis] > 1e-4 || sources.size()[axis] > Aperture::length_tolerance)) {
      extent.low[axis] = std::min(extent.low[axis], apertures.low[axis]);
      extent.high[axis] = std::max(extent.high[axis], apertures.high[axis]);
    }
    if (extent.size()[axis] <= Aperture::length_tolerance) continue;
    const double middle = (extent.low[axis] + extent.high[axis]) / 2;
    const double reach = survey.farthest * std::sin(survey.sector_angle(axis));
    extent.low[axis] = std::min(extent.low[axis], middle - reach);
    extent.high[axis] = std::max(extent.high[axis], middle + reach);
  }
  return extent;
}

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

}  // namespace

Grid automatic_grid(const Acquisition& acquisition, const Pulse& pulse) {
  const Survey survey(acquisition, pulse);
  const Extent extent = imaged_extent(survey);
  const bool volume = std::min(extent.size().x, extent.size().y) > Aperture::length_tolerance;
  const double lateral = survey.wavelength / (volume ? 2 : 3);
  const auto [x, y, z] = spanning_axes(extent, {lateral, lateral, survey.wavelength / 4});
  Grid grid = Grid::from_axes(x, y, z);
  const auto to_world = [&](const Vec3& local) {
    return survey.frame[0] * local.x + survey.frame[1] * local.y + survey.frame[2] * local.z;
  };
  grid.origin = to_world(grid.origin);
  for (Vec3& edge : grid.edges) edge = to_world(edge);
  return grid;
}

double automatic_f_number(const Acquisition& acquisition, const Pulse& pulse) {
  const Survey survey(acquisition, pulse);
  // A Hann window is down to a half at 45 degrees with this, so the edge of a sector still shows.
  if (survey.pitch_wavelengths <= fine_pitch_wavelengths ||
      survey.sector_angle(0) + survey.sector_angle(1) > 0) {
    return 0.25;
  }
  return survey.pitch_wavelengths < 0.8 ? 0.75 : 1;
}

bool automatic_transmit_apodization(const Acquisition& acquisition) {
  const Survey survey(acquisition, acquisition.pulse);
  return std::ranges::any_of(survey.transmits, [&](const Transmit* transmit) {
    if (transmit->converging) return survey.transmits.size() > 1;
    if (transmit->wave == Wave::point) return transmit->source != transmit->origin;
    const BeamSides& sides = transmit->beam[0];
    const double aperture =
        std::abs(sides.offsets[1] - sides.offsets[0]) / survey.local(transmit->direction).z;
    return transmit->wave == Wave::plane && sides.across != Vec3(0) && aperture < 0.6 * survey.width &&
           survey.transmits.size() > 1;
  });
}

double pitch_in_wavelengths(const Acquisition& acquisition) {
  return Survey(acquisition, acquisition.pulse).pitch_wavelengths;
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
