#pragma once

#include "app/ui/views/medium_overlay.hpp"
#include "app/ui/workspace.hpp"

namespace glbeam::ui {

/// What the mouse does in the views. There is one, since only one view can be dragged in at a time.
class ViewMouse {
 public:
  /// Call right after the invisible button that covers the view and its rulers. Gives the point under the
  /// mouse.
  std::optional<Vec3> handle(Workspace& workspace, int view, const ViewFrame& frame);

 private:
  enum class Drag { nothing, pan, orbit, crosshair, plane, distance, region_size, region_centre, surface };

  void press(Workspace& workspace, const ViewFrame& frame);
  bool grab_mark(Workspace& workspace, const ViewFrame& frame);
  void start_mark(Workspace& workspace, const ViewFrame& frame, const Vec3& point);
  void drag(Workspace& workspace, const ViewFrame& frame);
  void move_mark(Marks& marks, const Vec3& point) const;
  void release(Workspace& workspace);

  Drag drag_ = Drag::nothing;
  int view_ = 0;
  std::size_t part_ = 0;       ///< Which end of the last distance, or which region.
  bool awaits_click_ = false;  ///< A mark that was begun by a click follows the mouse until the next one.
  glm::vec2 pressed_at_{0};
  Vec3 held_point_{0};
  Vec3 held_normal_{0};
  Vec3 held_crosshair_{0};
  Vec3 least_half_widths_{0};  ///< Of a rectangle, which is one voxel thick in a volume.
  std::optional<SurfaceGrip> grip_;
};

}  // namespace glbeam::ui
