// What is drawn round a picture and over it.
#pragma once

#include "app/ui/views/view_frame.hpp"
#include "app/ui/workspace.hpp"

namespace glbeam::ui {

inline float colour_bar_margin() { return std::round(em(3.6F)); }

/// To the left of the picture and under it, up to `right`.
void draw_rulers(const ViewFrame& frame, float right);
/// To its right, with a word on its levels, if any, under its unit.
void draw_colour_bar(const ViewFrame& frame, std::string_view remark);

/// The crosshair, the medium, the marks, the targets and the reading under the mouse.
void draw_overlays(Workspace& workspace, const ViewFrame& frame);

}  // namespace glbeam::ui
