#include "core/render/levels.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/render/colors.hpp"
#include "core/render/percentile.hpp"

namespace glbeam::render {
namespace {

// In tissue the percentile decides, and a few glints do not darken the picture. Among point targets it lies
// in the side lobes, so white is also kept near the peak.
constexpr unsigned white_per_million = 999000;
constexpr double white_under_peak_db = 6;
constexpr unsigned velocity_per_million = 990000;
// The looks of vectors have small apertures, whose power spreads further beyond a vessel.
constexpr double vector_range_db = 12;

double automatic_white_db(const Percentile& found, double offset_db = 0) {
  return round_to_parts(offset_db + std::max(20 * std::log10(double{found.value}),
                                             20 * std::log10(double{found.peak}) - white_under_peak_db),
                        10);
}

/// Rounded up to two digits.
double automatic_velocity_range(double speed) {
  const double parts = std::pow(10.0, 1 - std::floor(std::log10(speed)));
  return std::ceil(speed * parts) / parts;
}

bool crosshair_is_open(const Scene& scene, const DisplaySettings& settings) {
  return scene.shape.grid.dimensions() == 3 && !(settings.slice_x && settings.slice_y && settings.slice_z);
}

void resolve_crosshair(const Scene& scene, const Percentile& found, DisplaySettings& settings) {
  if (!crosshair_is_open(scene, settings)) return;
  const Vec3 peak = scene.envelope.grid().position(found.peak_voxel);
  settings.slice_x = settings.slice_x.value_or(round_to_parts(peak.x, 1e7));
  settings.slice_y = settings.slice_y.value_or(round_to_parts(peak.y, 1e7));
  settings.slice_z = settings.slice_z.value_or(round_to_parts(peak.z, 1e7));
}

void resolve_flow(const Device& device, const Scene& scene, DisplaySettings& settings) {
  if (!settings.flow_level || crosshair_is_open(scene, settings)) {
    const Percentile power = find_percentile(device, scene.power, {white_per_million});
    if (power.voxels == 0) return;
    const double range_db = scene.vectors ? vector_range_db : flow_range_db;
    settings.flow_level =
        settings.flow_level.value_or(round_to_parts(automatic_white_db(power) - range_db, 10));
    resolve_crosshair(scene, power, settings);
  }
  if (settings.velocity_range) return;
  const Percentile speed =
      find_percentile(device, scene.velocity,
                      {.per_million = velocity_per_million,
                       .mask = &scene.power,
                       .mask_floor = static_cast<float>(std::pow(10.0, *settings.flow_level / 20))});
  if (speed.voxels > 0)
    settings.velocity_range = automatic_velocity_range(std::clamp(double{speed.value}, 1e-5, 99.0));
}

/// A map of speed is drawn as an amplitude, which is white at the end of the velocity range.
void resolve_speed(const Device& device, const Scene& scene, DisplaySettings& settings) {
  if (!settings.velocity_range) {
    const Percentile speed = find_percentile(device, scene.envelope, {velocity_per_million});
    if (speed.voxels == 0) return;
    settings.velocity_range = automatic_velocity_range(std::clamp(double{speed.value}, 1e-5, 99.0));
  }
  settings.white_level = 20 * std::log10(*settings.velocity_range);
  settings.depth_gain = 0;
}

}  // namespace

DisplaySettings resolve_levels(const Device& device, const Scene& scene, DisplaySettings settings) {
  settings.compression = compression_of(settings, scene.shape.quantity);
  if (scene.has_velocity()) resolve_flow(device, scene, settings);
  if (scene.shape.quantity == Quantity::speed) resolve_speed(device, scene, settings);
  if (settings.white_level && !crosshair_is_open(scene, settings)) return settings;
  const Percentile found = find_percentile(
      device, scene.envelope, {white_per_million, gain_plane(scene.envelope.grid(), settings.depth_gain, 0)});
  if (found.voxels == 0) return settings;
  // A sector's depths were counted from its apex.
  const double apex_db = scene.envelope.grid().apex.value_or(Vec3(0)).z * 100 * settings.depth_gain;
  settings.white_level = settings.white_level.value_or(automatic_white_db(found, apex_db));
  resolve_crosshair(scene, found, settings);
  return settings;
}

std::vector<int> brightness_histogram(const Scene& scene, const DisplaySettings& settings, int bins) {
  if (scene.has_velocity()) return {};
  const Grid& grid = scene.envelope.grid();
  // Steps of the golden ratio fall in step with no row of the grid.
  std::vector<glm::vec4> indices;
  std::vector<double> gains_db;
  for (int point = 0; point < 16384; ++point) {
    const auto voxel = static_cast<std::size_t>(std::fmod(point * std::numbers::phi, 1.0) *
                                                static_cast<double>(grid.voxels()));
    indices.emplace_back(grid.box().index(voxel), 0);
    gains_db.push_back(settings.gain + settings.depth_gain * 100 * grid.position(voxel).z);
  }
  const std::vector<float> amplitudes = scene.envelope.sample(indices);
  std::vector<int> counts(bins);
  for (std::size_t point = 0; point < amplitudes.size(); ++point) {
    if (!(amplitudes[point] > 0)) continue;
    const double level =
        20 * std::log10(amplitudes[point]) + gains_db[point] - settings.white_level.value_or(0);
    const double linear = settings.compression == Compression::log ? 1 + level / settings.dynamic_range
                                                                   : std::pow(10.0, level / 20);
    const double brightness = std::pow(std::clamp(linear, 0.0, 1.0), settings.gamma);
    ++counts[std::min(static_cast<int>(brightness * bins), bins - 1)];
  }
  return counts;
}

glm::vec4 gain_plane(const Grid& grid, double depth_gain_db_per_cm, double offset_db) {
  const glm::dvec4 depth(grid.step(0).z, grid.step(1).z, grid.step(2).z, grid.origin.z);
  return {(depth * 100.0 * depth_gain_db_per_cm + glm::dvec4(0, 0, 0, offset_db)) / decibels_per_octave};
}

glm::vec4 display_gain(const Grid& grid, const DisplaySettings& settings) {
  return gain_plane(grid, settings.depth_gain, settings.gain - settings.white_level.value_or(0));
}

}  // namespace glbeam::render
