#pragma once

#include <cstdint>
#include <vector>

#include "core/render/canvas.hpp"
#include "core/render/renderer.hpp"

namespace glbeam::render {

/// Opaque RGBA, rows from the top down, with no padding.
struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgba;
};

Picture picture_of(Canvas canvas);

/// The finished picture of the renderer's image, with the settings' size and axes. Throws an InputError if
/// that size leaves no room within the axes.
Picture take_picture(Renderer& renderer, const DisplaySettings& settings);

}  // namespace glbeam::render
