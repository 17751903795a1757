// What is drawn round a picture and over it.
#pragma once

#include "app/ui/views/view_frame.hpp"
#include "app/ui/workspace.hpp"

namespace glbeam::ui {

inline float colour_bar_margin() { return std::round(em(3.6F)); }

/// Rulers to the left and under the picture, and the colour bar to its right.
void draw_scales(const ViewFrame& frame);

/// The crosshair, the medium, the marks, the targets and the reading under the mouse.
void draw_overlays(Workspace& workspace, const ViewFrame& frame);

}  // namespace glbeam::ui
