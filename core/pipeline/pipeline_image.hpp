#pragma once

#include "core/graph/device_image.hpp"

namespace glbeam {

namespace render {
class Renderer;
}

/// The last stage's own field, and any that it gives beside that.
struct PipelineImage : DeviceImage {
  /// Throws a std::logic_error if there is none.
  [[nodiscard]] const DeviceImage& field(std::string_view name) const;

  std::vector<DeviceImage> others;
};

/// Hands it to a renderer, whatever its quantity.
void show_image(render::Renderer& renderer, const PipelineImage& image);

}  // namespace glbeam
