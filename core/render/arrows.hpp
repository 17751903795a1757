#pragma once

#include "core/render/canvas.hpp"
#include "core/render/scene.hpp"

namespace glbeam::render {

/// Draws the scene's vectors on a view of it that is laid out for `grid`, wherever the power says there is
/// flow. The settings must be resolved. Waits for the GPU.
void draw_arrows(Canvas& view, const Scene& scene, const DisplaySettings& settings, const Grid& grid);

}  // namespace glbeam::render
