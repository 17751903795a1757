#pragma once

#include <vector>

#include "core/render/view_geometry.hpp"
#include "generated/views.hpp"

namespace glbeam::render {

/// The lines of a 3-D view, in the order of drawing: the box, then each plane's crossings and edges.
/// `planes` are in the order of SlicePlane.
std::vector<OutlineSegment> outline_segments(const Grid& grid, const std::vector<Plane>& planes,
                                             const Camera& camera, double width);

}  // namespace glbeam::render
