#pragma once

#include "app/ui/widgets.hpp"
#include "core/render/view_geometry.hpp"
#include "core/viewer/views.hpp"

namespace glbeam::ui {

/// A finished picture in its place on the screen.
class ViewFrame {
 public:
  ViewFrame(const ViewPicture& finished, glm::vec2 corner);

  [[nodiscard]] const Grid& grid() const { return picture.shape.grid; }
  [[nodiscard]] glm::ivec2 size() const { return picture.request.size; }
  [[nodiscard]] render::Slice slice() const { return {grid(), picture.display, size()}; }
  [[nodiscard]] render::Camera camera() const { return {grid(), picture.display, size()}; }
  [[nodiscard]] render::Curve curve() const { return {grid(), picture.display, size()}; }

  [[nodiscard]] render::Pixel pixel(glm::vec2 on_screen) const;
  /// On a curve, half-way up.
  [[nodiscard]] glm::vec2 screen(const Vec3& point) const;
  /// Nothing in 3-D, unless a plane is shown there.
  [[nodiscard]] std::optional<Vec3> world(glm::vec2 on_screen) const;
  /// In metres, of one unit of the screen.
  [[nodiscard]] double scale() const;
  /// How far a point is from a slice; 0 in other views, which show all points.
  [[nodiscard]] double distance_to(const Vec3& point) const;

  const ViewPicture& picture;
  render::Projection projection;
  Box box;
};

/// How many pixels one unit of the screen has.
inline float pixel_ratio() { return ImGui::GetIO().DisplayFramebufferScale.x; }

}  // namespace glbeam::ui
