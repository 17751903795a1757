#include "app/ui/views/view_frame.hpp"

namespace glbeam::ui {

using render::Projection;

ViewFrame::ViewFrame(const ViewPicture& finished, glm::vec2 corner)
    : picture(finished),
      projection(render::projection_of(grid(), picture.display)),
      box{corner, corner + glm::vec2(size()) / pixel_ratio()} {}

render::Pixel ViewFrame::pixel(glm::vec2 on_screen) const { return (on_screen - box.min) * pixel_ratio(); }

glm::vec2 ViewFrame::screen(const Vec3& point) const {
  render::Pixel at;
  if (projection == Projection::curve) {
    at = {curve().column(point), size().y / 2.0};
  } else {
    at = projection == Projection::slice ? slice().pixel(point) : camera().pixel(point);
  }
  return box.min + glm::vec2(at) / pixel_ratio();
}

std::optional<Vec3> ViewFrame::world(glm::vec2 on_screen) const {
  const render::Pixel at = pixel(on_screen);
  if (projection == Projection::curve) return curve().world(at.x);
  if (projection == Projection::slice) return slice().world(at);
  if (picture.display.view != View::planes && grid().dimensions() == 3) return std::nullopt;
  const auto hit = render::pick_plane(grid(), picture.display, size(), at);
  return hit ? std::optional(hit->point) : std::nullopt;
}

double ViewFrame::scale() const {
  if (projection == Projection::curve) return curve().pixel_size * pixel_ratio();
  return (projection == Projection::slice ? slice().pixel_size : camera().pixel_size) * pixel_ratio();
}

double ViewFrame::distance_to(const Vec3& point) const {
  if (projection != Projection::slice) return 0;
  const render::Plane plane = slice().plane;
  return std::abs(glm::dot(point - plane.point, plane.normal()));
}

}  // namespace glbeam::ui
