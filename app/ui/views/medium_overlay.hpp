// The medium over a slice: its surfaces, which can be dragged, or its map.
#pragma once

#include "app/ui/views/view_frame.hpp"
#include "app/ui/workspace.hpp"

namespace glbeam::ui {

void draw_medium(Workspace& workspace, const ViewFrame& frame);

/// A surface that the mouse holds. A plane is shifted by its middle, and tilted by the outer parts of what is
/// seen of it. A curve is shifted, or one of its points if they are few.
class SurfaceGrip {
 public:
  /// Nothing unless a surface is near that point of the screen.
  static std::optional<SurfaceGrip> at(Workspace& workspace, const ViewFrame& frame, glm::vec2 on_screen);

  [[nodiscard]] int layer() const { return layer_; }
  void move_to(Workspace& workspace, const Vec3& point) const;

 private:
  Medium medium_;  ///< As it was when it was gripped.
  int layer_ = 0;
  Vec3 held_{0};
  std::optional<double> pivot_;  ///< The x about which it tilts.
  std::optional<std::size_t> point_;
};

}  // namespace glbeam::ui
