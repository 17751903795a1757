#include "core/pipeline/pipeline_image.hpp"

#include "core/render/renderer.hpp"

namespace glbeam {

const DeviceImage& PipelineImage::field(std::string_view name) const {
  for (const DeviceImage& other : others) {
    if (other.shape.name == name) return other;
  }
  throw std::logic_error("there is no field " + std::string(name));
}

void show_image(render::Renderer& renderer, const PipelineImage& image) {
  if (image.shape.quantity == Quantity::velocity) {
    renderer.set_flow(
        {image.shape.grid, image.field("echo").values, image.field("power").values, image.values});
  } else if (image.shape.quantity == Quantity::vector) {
    renderer.set_flow({image.shape.grid, image.field("echo").values, image.field("power").values,
                       image.field("speed").values, image.values});
  } else {
    renderer.set_image(image.shape, image.values);
  }
}

}  // namespace glbeam
