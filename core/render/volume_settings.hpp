// What the settings of the ray-cast views mean. Needs no GL.
#pragma once

#include <array>
#include <glm/vec4.hpp>

#include "core/model/grid.hpp"
#include "generated/display_settings.hpp"

namespace glbeam::render {

/// Up to this, echoes are clear in the volume view. Throws an InputError for an opacity curve that is none.
double clear_brightness(const DisplaySettings& settings);

/// Of the opacity curve, or of the ramp that stands for it.
double opacity_at(const DisplaySettings& settings, double brightness);

/// For x, y and z, a plane over the box's indices that is from 0 to 1 within the clipping box. Throws an
/// InputError if that holds none of it.
std::array<glm::dvec4, 3> clip_planes(const Grid& box, const DisplaySettings& settings);

}  // namespace glbeam::render
