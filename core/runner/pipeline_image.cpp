#include "core/runner/pipeline_image.hpp"

#include "core/render/renderer.hpp"

namespace glbeam {

void show_image(render::Renderer& renderer, const PipelineImage& image) {
  if (image.shape.quantity == Quantity::velocity) {
    renderer.set_flow({image.shape.grid, image.echo, image.power, image.values});
  } else {
    renderer.set_image(image.shape, image.values);
  }
}

}  // namespace glbeam
