#include "core/stages/autofocus/surface_stage.hpp"

#include <algorithm>
#include <cmath>

#include "core/schemes/refraction.hpp"
#include "core/schemes/region.hpp"
#include "core/schemes/resolve.hpp"

namespace glbeam {
namespace {

// For so many periods the elements ring, and hear each other.
constexpr double ringing_periods = 4;
constexpr std::size_t fewest_columns = 5;

// A tilted surface sends back what hits it beside the probe.
Grid surface_grid(const Job& job, double speed) {
  const Coverage coverage(job.source->acquisition(), job.recipe.pulse);
  const double wavelength = speed / job.center_frequency();
  const double stretch = speed / job.source->acquisition().sound_speed;
  Extent probe;
  for (const Element& element : coverage.elements) probe.add(element.position);
  const double first =
      probe.low.z + std::max(coverage.ranges.nearest * stretch, ringing_periods * wavelength);
  const double last = std::max(probe.high.z + coverage.ranges.farthest * stretch, first + wavelength);
  const double beside = std::min(last / 2, probe.size().x);
  const auto axis = [](double low, double high, double step, double most) {
    return Axis{low, high, static_cast<int>(std::clamp((high - low) / step, 3.0, most))};
  };
  return Grid::from_axes(
      axis(probe.low.x - beside, probe.high.x + beside, std::max(wavelength, probe.size().x / 48), 256),
      {probe.middle().y, probe.middle().y, 1}, axis(first, last, wavelength / 3, 8192));
}

// The x and z of each column's peak, where that is within 6 dB of the strongest.
std::vector<glm::dvec2> bright_peaks(const Grid& grid, const std::vector<std::complex<float>>& image) {
  const int columns = grid.counts[0];
  std::vector<Vec3> peaks;
  double strongest = 0;
  for (int column = 0; column < columns; ++column) {
    const auto level = [&](int row) {
      return std::abs(Complex(image[static_cast<std::size_t>(row) * columns + column]));
    };
    int best = 1;
    for (int row = 2; row + 1 < grid.counts[2]; ++row) best = level(row) > level(best) ? row : best;
    // After a time gain, the echo that has been to the surface twice may be the stronger.
    const auto half_way = static_cast<int>((best - grid.origin.z / grid.step(2).z) / 2);
    const int strongest_row = best;
    for (int row = std::max(half_way - strongest_row / 20 - 3, 1);
         row < std::min(half_way + strongest_row / 20 + 3, strongest_row); ++row) {
      if (level(row) > (best == strongest_row ? level(best) / 2 : level(best))) best = row;
    }
    const double bend = 2 * level(best) - level(best - 1) - level(best + 1);
    if (!(bend > 0) || level(best) < std::max(level(best - 1), level(best + 1))) continue;
    const double row = best + (level(best + 1) - level(best - 1)) / bend / 2;
    peaks.emplace_back(grid.origin.x + column * grid.step(0).x, grid.origin.z + row * grid.step(2).z,
                       level(best));
    strongest = std::max(strongest, level(best));
  }
  std::vector<glm::dvec2> bright;
  for (const Vec3& peak : peaks) {
    if (peak.z > strongest / 2) bright.emplace_back(peak);
  }
  return bright;
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

// By medians, which a few peaks on other echoes do not move. Nothing unless most peaks lie on the line.
std::optional<Surface> flat_surface(const std::vector<glm::dvec2>& peaks, double wavelength) {
  if (peaks.size() < fewest_columns) return std::nullopt;
  std::vector<double> slopes;
  for (std::size_t one = 0; one < peaks.size(); ++one) {
    for (std::size_t other = 0; other < one; ++other)
      slopes.push_back((peaks[one].y - peaks[other].y) / (peaks[one].x - peaks[other].x));
  }
  const double slope = median_of(slopes);
  std::vector<double> depths;
  depths.reserve(peaks.size());
  for (const glm::dvec2& peak : peaks) depths.push_back(peak.y - slope * peak.x);
  const double depth = median_of(depths);
  const auto on_line =
      std::ranges::count_if(depths, [&](double each) { return std::abs(each - depth) < wavelength / 4; });
  if (static_cast<double>(on_line) < 0.7 * static_cast<double>(peaks.size())) return std::nullopt;
  return Surface{round_to_parts(depth, 1e6), round_to_parts(std::atan(slope) * 180 / pi, 100)};
}

}  // namespace

void SurfaceStage::check(const Job& job) const {
  if (stated_medium(job.source->acquisition(), job.settings.beamform).layers.size() < 2)
    throw InputError("find_surface needs a medium of two or more layers, for the speeds on both sides");
}

std::optional<SearchStage::Found> SurfaceStage::search(const Job& job, const Progress& progress) {
  const Acquisition& acquisition = job.source->acquisition();
  Medium medium = stated_medium(acquisition, job.settings.beamform);
  const double speed = medium.layers.front().sound_speed;
  BeamformSettings uniform = job.settings.beamform;
  uniform.medium = Medium{{{speed}}};
  uniform.path.reset();
  uniform.beamformer = Beamformer::das;
  uniform.f_number = 0;
  uniform.mute_direct_wave = std::max(uniform.mute_direct_wave, ringing_periods);
  const Recipe recipe = resolve(acquisition, uniform, surface_grid(job, speed));
  std::vector<std::complex<float>> image;
  const auto read = [&](const Field& field) {
    image = executor_.view(field.values.part(0, field.shape.bytes())).read<std::complex<float>>();
  };
  if (!try_recipe(recipe, read, progress)) return std::nullopt;

  Found found{job.settings.beamform};
  found.settings.find_surface = false;
  const std::optional<Surface> surface =
      flat_surface(bright_peaks(recipe.grid, image), speed / job.center_frequency());
  if (!surface) {
    found.report.notes.emplace_back(
        "the strongest echo is no flat surface, so the first layer's bottom stays");
    return found;
  }
  move_layers(medium, 0, *surface);
  found.settings.medium = medium;
  found.report.notes.push_back(fmt::format("found a surface at a depth of {:g} mm, tilted by {:g} degrees",
                                           round_to_parts(surface->depth * 1e3, 1e3), surface->tilt_degrees));
  return found;
}

}  // namespace glbeam
