#include "core/stages/autofocus/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace glbeam {
namespace {

using FocusPoints = std::vector<FocusCurve::Point>;

constexpr int coarse_steps = 12;  // each way
constexpr double coarse_step = 0.01;
constexpr std::array fine_offsets{-2.0 / 3, -1.0 / 3, 1.0 / 3, 2.0 / 3};
constexpr double most_focus_voxels = 1 << 18;

/// A faster medium puts each echo deeper. The trial follows it there, so that all trials rate the same
/// samples, and only their alignment differs.
Recipe focus_trial(Recipe recipe, double sound_speed) {
  const double stretch = sound_speed / recipe.sound_speed;
  recipe.sound_speed = sound_speed;
  recipe.grid.origin.z *= stretch;
  for (Vec3& edge : recipe.grid.edges) edge.z *= stretch;
  return recipe;
}

/// Speckle alone moves the level by chance, and the more the fewer grains the region has.
double least_prominence_db(const Grid& grid, double wavelength) {
  double grains = 1;
  for (int index = 0; index < 3; ++index) {
    if (grid.counts[index] > 1)
      grains *=
          std::clamp(glm::length(grid.edges[index]) / (1.5 * wavelength), 1.0, 1.0 * grid.counts[index]);
  }
  return std::clamp(20 / std::sqrt(grains), 0.5, 2.0);
}

FocusPoints::const_iterator best_of(const FocusPoints& points) {
  return std::ranges::max_element(points, {}, &FocusCurve::Point::level_db);
}

/// The curve falls far enough on both sides, and does not come half way back.
bool stands_out(const FocusPoints& points, double prominence_db) {
  const auto best = best_of(points);
  const auto falls = [&](auto from, auto end) {
    bool fallen = false;
    for (; from != end; ++from) {
      if (fallen && from->level_db > best->level_db - prominence_db / 2) return false;
      fallen = fallen || from->level_db < best->level_db - prominence_db;
    }
    return fallen;
  };
  return falls(best, points.end()) && falls(std::make_reverse_iterator(best), points.rend());
}

/// A point's image widens with the speed, which tilts the curve. That shifts a top this flat by 1 % or more.
bool is_flat_topped(const FocusPoints& coarse) {
  const auto best = best_of(coarse);
  const auto reach = std::min<std::ptrdiff_t>({4, best - coarse.begin(), coarse.end() - best - 1});
  const double fall_db = best->level_db - (best[-reach].level_db + best[reach].level_db) / 2;
  return fall_db < 0.02 * static_cast<double>(reach * reach);
}

/// The top of the parabola through the best point and its neighbours.
double focus_peak(const FocusPoints& points) {
  const auto best = best_of(points);
  const auto slope = [](auto left) {
    return (left[1].level_db - left[0].level_db) / (left[1].sound_speed - left[0].sound_speed);
  };
  const auto middle = [](auto left) { return (left[0].sound_speed + left[1].sound_speed) / 2; };
  return std::lerp(middle(best - 1), middle(best), slope(best - 1) / (slope(best - 1) - slope(best)));
}

}  // namespace

Grid focus_grid(Grid grid, double wavelength, double most) {
  if (grid.kind() != GridKind::box) {
    const std::array<Vec3, 2> box = bounds(grid);
    const auto axis = [&](int i) { return Axis{box[0][i], box[1][i], box[1][i] - box[0][i] > 1e-9 ? 2 : 1}; };
    grid = Grid::from_axes(axis(0), axis(1), axis(2));
  }
  for (double spacing = wavelength / 2;; spacing *= 1.1) {
    Vec3 counts(1);
    for (int index = 0; index < 3; ++index) {
      if (grid.counts[index] > 1) counts[index] = std::ceil(glm::length(grid.edges[index]) / spacing) + 1;
    }
    if (counts.x * counts.y * counts.z > most) continue;
    for (int index = 0; index < 3; ++index) grid.counts[index] = static_cast<int>(counts[index]);
    return grid;
  }
}

std::optional<FocusCurve> search_focus(const Recipe& recipe, double center_frequency,
                                       const SharpnessMeter& meter) {
  const double wavelength = recipe.sound_speed / center_frequency;
  Recipe start = recipe;
  start.grid = focus_grid(recipe.grid, wavelength,
                          std::max(most_focus_voxels, static_cast<double>(recipe.grid.voxels())));
  start.beamformer = Beamformer::das;
  // The ends of the aperture say most about the speed, and no element may come or go between trials.
  start.f_number = 0;

  FocusCurve curve;
  FocusPoints& points = curve.points;
  const auto measure = [&](double sound_speed) {
    const double done = static_cast<double>(points.size()) / (2 * coarse_steps + 1 + fine_offsets.size());
    const std::optional<double> sharpness = meter(focus_trial(start, sound_speed), done);
    if (sharpness) points.push_back({sound_speed, 5 * std::log10(std::max(*sharpness, 1e-300))});
    return sharpness.has_value();
  };

  const double step = coarse_step * recipe.sound_speed;
  for (int index = -coarse_steps; index <= coarse_steps; ++index) {
    if (!measure(recipe.sound_speed + index * step)) return std::nullopt;
  }
  if (stands_out(points, least_prominence_db(start.grid, wavelength))) {
    curve.is_broad = is_flat_topped(points);
    const double coarse = best_of(points)->sound_speed;
    for (const double offset : fine_offsets) {
      if (!measure(coarse + offset * step)) return std::nullopt;
    }
    std::ranges::sort(points, {}, &FocusCurve::Point::sound_speed);
    curve.optimum = std::round(10 * focus_peak(points)) / 10;
  }
  const double best_db = best_of(points)->level_db;
  for (FocusCurve::Point& point : points) point.level_db = std::max(point.level_db - best_db, -120.0);
  return curve;
}

std::optional<std::string> focus_note(const FocusCurve& curve, double sound_speed) {
  if (curve.is_broad) return "the optimum of autofocus is broad, so the sound speed may be 1 or 2 % off";
  if (curve.optimum) return std::nullopt;
  return fmt::format(
      "autofocus found no clear optimum between {:.0f} and {:.0f} m/s; the sound speed stays {:g} m/s",
      curve.points.front().sound_speed, curve.points.back().sound_speed, sound_speed);
}

}  // namespace glbeam
