#pragma once

#include "app/ui/workspace.hpp"

namespace glbeam::ui {

/// The row above a picture: what kind of view it is, of which image, and how far zoomed.
void draw_view_header(Workspace& workspace, int view);

}  // namespace glbeam::ui
