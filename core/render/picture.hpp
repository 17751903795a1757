#pragma once

#include <cstdint>
#include <vector>

#include "core/render/figure.hpp"
#include "core/render/renderer.hpp"

namespace glbeam::render {

/// Opaque RGBA, rows from the top down, with no padding.
struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgba;
};

Picture picture_of(const Canvas& canvas);

/// The renderer's image with the settings' size, axes, title and marks. Throws an InputError if that size
/// leaves no room within the axes.
Figure draw_figure(Renderer& renderer, const DisplaySettings& settings);

/// The pixels of that.
Picture take_picture(Renderer& renderer, const DisplaySettings& settings);

}  // namespace glbeam::render
