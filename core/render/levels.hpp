// The levels that a picture is drawn at.
#pragma once

#include "core/render/measurements.hpp"
#include "core/render/scene.hpp"
#include "generated/display_settings.hpp"

namespace glbeam::render {

/// How far the automatic flow level lies under the white level of the power.
inline constexpr double flow_range_db = 20;

/// See Renderer::resolved. An image of zeros resolves nothing.
DisplaySettings resolve_levels(const Device& device, const Scene& scene, DisplaySettings settings);

/// See Renderer::histogram. The settings must be resolved.
std::vector<int> brightness_histogram(const Scene& scene, const DisplaySettings& settings, int bins);

/// `offset_db` plus the depth gain, in octaves, as a plane over a grid's indices.
glm::vec4 gain_plane(const Grid& grid, double depth_gain_db_per_cm, double offset_db);

/// The gain plane that brings the white level to 0.
glm::vec4 display_gain(const Grid& grid, const DisplaySettings& settings);

}  // namespace glbeam::render
