#pragma once

#include "app/ui/views/tag_planes.hpp"
#include "app/ui/views/view_mouse.hpp"

namespace glbeam::ui {

/// The views, side by side. It shows what the viewer has finished, and asks it for what they should show now.
class ViewGrid {
 public:
  void draw(Workspace& workspace, const Box& area);

 private:
  /// The request lacks the display settings and the marks, which another view may yet change.
  ViewRequest draw_view(Workspace& workspace, int view, const Box& cell);

  ViewMouse mouse_;
  TagPlanes tag_planes_;
};

}  // namespace glbeam::ui
