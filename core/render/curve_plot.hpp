#pragma once

#include "core/render/canvas.hpp"
#include "core/render/scene.hpp"
#include "core/render/view_geometry.hpp"

namespace glbeam::render {

void draw_graticule(Canvas& canvas, const DisplaySettings& settings, const Ruler& horizontal,
                    const Ruler& vertical);

/// In pixels, in a plot of that size.
double curve_width(const DisplaySettings& settings, glm::ivec2 size);

/// The picture of a line or a single point; of its velocity, if it is a flow image. A line is so little data
/// that the CPU draws it.
Canvas plot_curve(const Scene& scene, const DisplaySettings& settings, const Curve& curve);

}  // namespace glbeam::render
