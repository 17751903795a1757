#pragma once

#include <glm/mat3x3.hpp>

#include "core/model/image.hpp"
#include "core/model/recipe.hpp"
#include "core/settings/settings.hpp"

namespace glbeam {

/// The automatic threshold is the higher of two. Noise passes the first in about one voxel of 70,000, and the
/// second keeps side lobes out where there is little noise.
inline constexpr double threshold_over_noise_db = 13;
inline constexpr double threshold_under_peak_db = 20;

/// How bubbles are found in one frame. Its indices are the grid's, with any that has one voxel moved to the
/// end.
struct SpotSearch {
  glm::ivec3 counts{1};
  glm::ivec3 reach{0};    ///< The most samples to each side of a maximum that are fitted,
  glm::ivec3 spacing{1};  ///< and the fewest voxels from one to the next.
  std::optional<double> threshold_db;

  [[nodiscard]] int dimensions() const { return counts.z > 1 ? 3 : 2; }
  [[nodiscard]] std::size_t voxels() const { return VoxelBox{.counts = counts}.voxels(); }
  bool operator==(const SpotSearch&) const = default;
};

/// How they become tracks, and those a map.
struct Tracking {
  glm::ivec3 counts{1};
  glm::dmat3 steps{0};  ///< From one voxel to the next along each index.
  double link_distance = 0;
  int min_length = 2;
  int smoothing = 2;
  int scale = 1;

  [[nodiscard]] glm::ivec3 map_counts() const { return (counts - 1) * scale + 1; }
  bool operator==(const Tracking&) const = default;
};

/// Localization microscopy, with nothing left to choose.
struct UlmRecipe {
  SpotSearch search;
  Tracking tracking;
  ImageShape shape;  ///< Of the map.
  std::optional<double> frame_rate;

  bool operator==(const UlmRecipe&) const = default;
};

/// Throws an InputError if the settings do not suit localization.
UlmRecipe resolve_ulm(const Acquisition& acquisition, const Settings& settings, const Recipe& recipe);

/// Those of `settings`, with the automatic choices written in.
UlmSettings resolved_ulm_settings(const Acquisition& acquisition, const Settings& settings,
                                  const Recipe& recipe);

}  // namespace glbeam
