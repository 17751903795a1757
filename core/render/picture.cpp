#include "core/render/picture.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/common.hpp>

#include "core/model/error.hpp"
#include "core/render/annotation.hpp"
#include "core/render/canvas.hpp"
#include "core/render/grid_frame.hpp"
#include "core/render/marks.hpp"
#include "core/render/page.hpp"
#include "core/render/view_geometry.hpp"

namespace glbeam::render {
namespace {

constexpr double least_natural_side = 768;
constexpr double greatest_natural_side = 4096;
constexpr double greatest_side = 8192;

/// In pixels, with the shape of what the view shows. A slice has at least a pixel for each voxel.
glm::dvec2 natural_size(const Grid& grid, const DisplaySettings& settings) {
  const Projection projection = projection_of(grid, settings);
  if (projection == Projection::curve) return {900, 400};
  if (projection == Projection::camera) return glm::dvec2(least_natural_side);
  const Slice slice(grid, settings, {1, 1});
  const GridFrame frame(grid);
  const double voxels_per_metre = std::max(glm::length(frame.index_shift(slice.plane.right)),
                                           glm::length(frame.index_shift(slice.plane.down)));
  const double longest = std::max(slice.extent.x, slice.extent.y);
  return slice.extent / longest *
         std::clamp(std::round(longest * voxels_per_metre) + 1, least_natural_side, greatest_natural_side);
}

/// The view's size in a picture that has `margins` more pixels.
glm::ivec2 view_size(glm::dvec2 natural, const DisplaySettings& settings, glm::ivec2 margins) {
  glm::dvec2 size = natural;
  if (settings.width) size = natural * ((*settings.width - margins.x) / natural.x);
  if (settings.height) size = natural * ((*settings.height - margins.y) / natural.y);
  if (settings.width) size.x = *settings.width - margins.x;
  if (size.x <= 0 || size.y <= 0) refuse_size(settings, margins);
  // Rounding up leaves less than half a pixel spare on each side, so the image reaches every edge.
  return {glm::clamp(glm::ceil(size - 1e-6), 1.0, greatest_side)};
}

Canvas rendered_view(Renderer& renderer, const DisplaySettings& settings, glm::ivec2 size) {
  gl::Texture texture = gl::Texture::picture("picture", size);
  renderer.render(settings, texture);
  Canvas canvas(size, background);
  texture.read(std::as_writable_bytes(canvas.pixels()));
  return canvas;
}

}  // namespace

Picture picture_of(const Canvas& canvas) {
  Picture picture{canvas.size().x, canvas.size().y, std::vector<std::uint8_t>(canvas.pixels().size_bytes())};
  std::memcpy(picture.rgba.data(), canvas.pixels().data(), picture.rgba.size());
  return picture;
}

Figure draw_figure(Renderer& renderer, const DisplaySettings& settings) {
  DisplaySettings resolved = renderer.resolved(in_pixels(settings));
  const ImageShape& shape = renderer.shape();
  resolved.axes = resolved.axes.value_or(
      is_for_a_page(settings) || shape.grid.dimensions() < 2 || shape.quantity == Quantity::velocity ||
      shape.quantity == Quantity::vector || shape.quantity == Quantity::speed);
  const glm::dvec2 natural = natural_size(shape.grid, resolved);
  const Annotation annotation(shape, resolved, view_size(natural, resolved, {0, 0}));
  Figure view(rendered_view(renderer, resolved, view_size(natural, resolved, annotation.margins())));
  draw_marks(view, renderer, resolved, annotation.lettering());
  return annotation.around(std::move(view));
}

Picture take_picture(Renderer& renderer, const DisplaySettings& settings) {
  return picture_of(draw_figure(renderer, settings).rasterized());
}

}  // namespace glbeam::render
