#include "core/schemes/adaptive.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace glbeam {
namespace {

// The longest, so that points which are no neighbours are never averaged.
double depth_step(const Grid& grid, int index) {
  if (!grid.points) return glm::length(grid.step(index));
  const std::vector<Vec3> line = grid.transposed({index, (index + 1) % 3, (index + 2) % 3}).positions();
  double longest = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    if (i % grid.counts[index] != 0) longest = std::max(longest, glm::distance(line[i], line[i - 1]));
  }
  return longest;
}

}  // namespace

Adaptive resolve_adaptive(const BeamformSettings& settings, const Recipe& recipe) {
  Adaptive adaptive{.depth_index = recipe.grid.indices_along_axes().z,
                    .subarray = settings.subarray,
                    .loading = settings.diagonal_loading,
                    .max_lag = settings.max_lag,
                    .gcf_cutoff = settings.gcf_cutoff};
  if (!averages_depths(recipe.beamformer)) return adaptive;
  const double step = depth_step(recipe.grid, adaptive.depth_index);
  const double length = settings.depth_averaging * imaged_sound_speed(recipe) / recipe.pulse.center_frequency;
  if (step > 0) {
    adaptive.depth_reach =
        static_cast<int>(std::min(std::round(length / step), recipe.grid.counts[adaptive.depth_index] - 1.0));
  }
  return adaptive;
}

std::vector<std::string> adaptive_notes(const BeamformSettings& settings, const Recipe& recipe) {
  std::vector<std::string> notes;
  if (!is_adaptive(recipe.beamformer)) return notes;
  const std::string_view name = name_of(recipe.beamformer);
  if (settings.window == Window::hamming || settings.window == Window::tukey || settings.fit_window)
    notes.push_back(fmt::format("the {} beamformer takes its aperture without a window", name));
  if (averages_depths(recipe.beamformer) && settings.depth_averaging > 0 &&
      recipe.adaptive.depth_reach == 0) {
    notes.push_back(fmt::format(
        "the {} beamformer averages no depths here, since no voxel has a neighbour within depth_averaging",
        name));
  }
  return notes;
}

}  // namespace glbeam
