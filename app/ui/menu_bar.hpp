#pragma once

#include "app/ui/actions.hpp"

namespace glbeam::ui {

/// The menus and, beside them, buttons for the tools and the layout. Call it in a window that has a menu bar.
void draw_menu_bar(Workspace& workspace, const std::vector<Action>& actions);

/// A window that lists what the mouse and the keys do, while `show_help` is set.
void draw_help(Workspace& workspace, const std::vector<Action>& actions);

}  // namespace glbeam::ui
