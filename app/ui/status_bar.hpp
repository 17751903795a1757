#pragma once

#include "app/ui/panels.hpp"
#include "app/ui/widgets.hpp"

namespace glbeam::ui {

/// Buttons for the drawer's panels, the latest message or the progress, and the speed.
void draw_status_bar(Workspace& workspace, const std::vector<Panel>& panels);

/// Play, step and scrub.
void draw_playback_bar(Workspace& workspace);

}  // namespace glbeam::ui
