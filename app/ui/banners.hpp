// What is drawn over the views because it must not be missed.
#pragma once

#include "app/ui/widgets.hpp"
#include "app/ui/workspace.hpp"

namespace glbeam::ui {

/// Why the views are not what was asked for, at the top of `area`.
void draw_banners(Workspace& workspace, const Box& area);

/// Why they may be wrong, at its bottom, until that is dismissed.
void draw_warnings(Workspace& workspace, const Box& area);

/// Whether to run the stages that a settings file lists.
void draw_stage_question(Workspace& workspace, const Box& area);

}  // namespace glbeam::ui
