#pragma once

#include <array>
#include <vector>

#include "core/render/figure.hpp"
#include "core/render/renderer.hpp"
#include "core/render/view_geometry.hpp"

namespace glbeam::render {

/// How far from a slice a target may lie, and be marked in it.
inline constexpr double target_reach = 0.75e-3;

/// What the user measures, in world coordinates.
struct Marks {
  /// Throws an InputError if the settings' numbers do not make whole marks.
  static Marks of(const DisplaySettings& settings);
  void store_in(DisplaySettings& settings) const;

  std::vector<std::array<Vec3, 2>> distances;  ///< The last one has the profile.
  std::vector<Region> regions;                 ///< At most two, of one shape.
};

/// The sides of a rectangular region: of its cut by a slice, or all twelve without one.
std::vector<std::array<Vec3, 2>> sides_of(const Region& rectangle, const std::optional<Plane>& slice);

/// What one region or two measure, a line of text for each figure.
std::vector<std::string> region_legend(const std::optional<RegionLevel>& level,
                                       const std::optional<Contrast>& contrast);

/// Draws the settings' marks on a view of the renderer's image, with what they measure in it.
void draw_marks(Figure& view, Renderer& renderer, const DisplaySettings& settings, double line_height);

}  // namespace glbeam::render
