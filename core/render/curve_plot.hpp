#pragma once

#include "core/render/canvas.hpp"
#include "core/render/scene.hpp"
#include "core/render/view_geometry.hpp"

namespace glbeam::render {

inline constexpr Color plot_color{8, 9, 12};

void draw_graticule(Canvas& canvas, const Ruler& horizontal, const Ruler& vertical);

/// The picture of a line or a single point; of its velocity, if it is a flow image. A line is so little data
/// that the CPU draws it.
Canvas plot_curve(const Scene& scene, const DisplaySettings& settings, const Curve& curve);

}  // namespace glbeam::render
