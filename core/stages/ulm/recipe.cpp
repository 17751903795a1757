#include "core/stages/ulm/recipe.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/error.hpp"
#include "core/settings/image_times.hpp"

namespace glbeam {
namespace {

/// The host needs 20 bytes for each.
constexpr double most_default_map_voxels = 1 << 24;
constexpr double most_map_voxels = 1 << 28;

void check_ulm_grid(const Grid& grid) {
  if (grid.kind() != GridKind::box) {
    throw InputError("ulm needs a grid of even x, y and z, not {}",
                     grid.kind() == GridKind::sector ? "a sector" : "points or uneven axes");
  }
  if (grid.dimensions() < 2) throw InputError("ulm needs a plane or a volume, not a line");
  if (std::ranges::count(grid.counts, 2) > 0)
    throw InputError("ulm cannot place a bubble along an axis of 2 voxels; take 1, or at least 3");
}

double map_voxels(const glm::ivec3& counts, int scale) {
  const Vec3 fine = Vec3(counts - 1) * static_cast<double>(scale) + 1.0;
  return fine.x * fine.y * fine.z;
}

int chosen_map_scale(const UlmSettings& settings, const Tracking& tracking, double wavelength) {
  if (settings.ulm_scale) {
    if (const double voxels = map_voxels(tracking.counts, *settings.ulm_scale); voxels > most_map_voxels) {
      throw InputError("an ulm_scale of {} gives a map of {:.0f} voxels, and the limit is {:.0f}",
                       *settings.ulm_scale, voxels, most_map_voxels);
    }
    return *settings.ulm_scale;
  }
  double step = 0;
  for (int index = 0; index < 3; ++index) step = std::max(step, glm::length(tracking.steps[index]));
  int scale = static_cast<int>(std::clamp(std::ceil(10 * step / wavelength - 0.01), 2.0, 16.0));
  while (scale > 1 && map_voxels(tracking.counts, scale) > most_default_map_voxels) --scale;
  return scale;
}

}  // namespace

UlmRecipe resolve_ulm(const Acquisition& acquisition, const Settings& settings, const Recipe& recipe) {
  const Grid& grid = recipe.grid;
  check_ulm_grid(grid);
  if (gives_real_images(recipe)) throw InputError("ulm needs an envelope, which RF lacks without a filter");
  const double frequency = settings.beamform.center_frequency.value_or(acquisition.pulse.center_frequency);
  if (frequency <= 0) throw InputError("ulm needs the wavelength; set center_frequency");
  const double wavelength = imaged_sound_speed(recipe) / frequency;

  const UlmSettings& chosen = settings.ulm;
  UlmRecipe ulm{
      .search = {.threshold_db = chosen.ulm_threshold},
      .tracking = {.link_distance = chosen.ulm_link_distance.value_or(round_to_parts(wavelength, 1e7)),
                   .min_length = chosen.ulm_min_length,
                   .smoothing = chosen.ulm_smoothing},
      .shape = {grid, Quantity::density, "density"},
      .frame_rate = frame_rate_of(acquisition, settings)};
  for (int index = 0, kept = 0; index < 3; ++index) {
    const int count = grid.counts.at(index);
    if (count == 1) continue;
    // Samples nearer than a quarter of a wavelength would tell nothing new.
    const double spacing = std::round(wavelength / 4 / glm::length(grid.step(index)));
    ulm.search.counts[kept] = count;
    ulm.search.reach[kept] = 4;
    ulm.search.spacing[kept] = std::min(static_cast<int>(std::clamp(spacing, 1.0, 8.0)), (count - 1) / 2);
    ulm.tracking.steps[kept++] = grid.step(index);
  }
  ulm.tracking.counts = ulm.search.counts;
  ulm.tracking.scale = chosen_map_scale(chosen, ulm.tracking, wavelength);
  for (int& count : ulm.shape.grid.counts) count = (count - 1) * ulm.tracking.scale + 1;

  if (chosen.ulm_map == UlmMap::speed) {
    if (!ulm.frame_rate)
      throw InputError(
          "a map of speed needs the frame rate, which the source does not state; set frame_rate");
    ulm.shape = {ulm.shape.grid, Quantity::speed, "speed"};
  }
  return ulm;
}

UlmSettings resolved_ulm_settings(const Acquisition& acquisition, const Settings& settings,
                                  const Recipe& recipe) {
  UlmSettings resolved = settings.ulm;
  if (settings.doppler.mode != Mode::ulm) return resolved;
  const Tracking tracking = resolve_ulm(acquisition, settings, recipe).tracking;
  resolved.ulm_link_distance = tracking.link_distance;
  resolved.ulm_scale = tracking.scale;
  return resolved;
}

}  // namespace glbeam
