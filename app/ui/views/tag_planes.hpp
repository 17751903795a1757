#pragma once

#include "app/ui/views/view_mouse.hpp"

namespace glbeam::ui {

/// A scanner's newest plane of each tag, together in 3-D. A renderer knows only one image, so each plane is
/// drawn face on and then laid into the view as a texture.
class TagPlanes {
 public:
  /// One for each tag, after those of the visible views, if one of these needs them.
  static void add_requests(Workspace& workspace, std::vector<ViewRequest>& requests);

  /// Call right after the invisible button that covers the view.
  void draw(Workspace& workspace, int view, const Box& box, ViewMouse& mouse);

 private:
  struct Hit {
    PlaneTag tag = PlaneTag::xz;
    Vec3 point{0};
    Vec3 normal{0};
  };

  static std::optional<Hit> under_mouse(const ViewFrame& frame,
                                        const std::vector<const ViewPicture*>& planes);

  std::optional<Hit> held_;
  int held_in_ = 0;
  render::Pixel pressed_at_{0};
};

}  // namespace glbeam::ui
