// What can be measured in an image. Levels are 20 log10 of an echo's magnitude or 10 log10 of power; no
// display setting changes them.
#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/time_plot.hpp"

namespace glbeam::render {

/// 20 log10 2
inline constexpr double decibels_per_octave = 6.020599913279624;

/// The image at one point.
struct Reading {
  Vec3 position{0};
  double level_db = 0;             ///< Minus infinity where the image is 0.
  std::optional<double> velocity;  ///< In a flow image; of vectors, their speed.
  bool is_flowing = true;          ///< False where a picture masks that.
  int point = 0;                   ///< Its number along a profile.
};

using glbeam::Region;

/// Of the voxels in a region.
struct RegionLevel {
  double mean_db = 0;       ///< Their mean power.
  double deviation_db = 0;  ///< The standard deviation of their levels, zeros aside: 5.57 dB in speckle.
  std::size_t voxels = 0;
};

/// Nothing if there are none.
std::optional<RegionLevel> level_of(const std::vector<float>& amplitudes);

/// Where a profile falls to half of its peak's amplitude on both sides, as distances from `start`. Nothing if
/// it ends first.
std::optional<std::array<double, 2>> half_amplitude_span(std::span<const Reading> profile, const Vec3& start);

struct Contrast {
  double contrast_db = 0;  ///< The first region's mean power over the second's.
  double gcnr =
      0;  ///< 0 where the two regions' amplitudes are distributed alike, 1 where they never overlap.
  std::array<std::size_t, 2> voxels{};
};

/// Of two sets of amplitudes. Nothing if either is empty.
std::optional<Contrast> contrast_between(std::vector<float> first, std::vector<float> second);

/// A local maximum, placed between voxels.
struct Target {
  Vec3 position{0};
  double level_db = 0;
  /// Full widths at -6 dB along the grid's directions nearest to x, y and z, which for a sector are its
  /// azimuth, elevation and distance. None where the grid ends first.
  std::array<std::optional<double>, 3> widths;
};

inline constexpr int default_target_count = 50;

/// Without those that lie more than `threshold_db` under the first.
std::vector<Target> within_threshold(std::vector<Target> targets, std::optional<double> threshold_db);

/// Whether the root of a Doppler power lies above the level, if there is one.
inline bool is_flowing(double amplitude, std::optional<double> flow_level) {
  return !flow_level || 20 * std::log10(amplitude) > *flow_level;
}

/// The first line of a target table.
std::string targets_csv_header();
/// One line for each target of a frame.
std::string targets_csv_rows(std::span<const Target> targets, std::size_t frame = 0);

}  // namespace glbeam::render
