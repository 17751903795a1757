#pragma once

#include "core/engine/device_image.hpp"

namespace glbeam {

namespace render {
class Renderer;
}

/// An image, and for velocity also the two that it is drawn with.
struct PipelineImage : DeviceImage {
  gl::BufferView echo;
  gl::BufferView power;
};

/// Hands it to a renderer, whatever its quantity.
void show_image(render::Renderer& renderer, const PipelineImage& image);

}  // namespace glbeam
