#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/ui/panels.hpp"

namespace glbeam::ui {

/// Something that a menu item and a key both do.
struct Action {
  std::string menu;
  std::string label;  ///< Empty for a line between items.
  std::string key;    ///< As `UserInput` names it.
  std::function<void(Workspace&)> run;
  std::function<bool(Workspace&)> checked;
};

/// In the order of the menus.
std::vector<Action> make_actions(const std::vector<Panel>& panels);

/// What the source allows, in ascending order.
std::vector<int> transmit_counts(const Workspace& workspace);

/// To the next or an earlier image, round the ends.
void step_image(Workspace& workspace, int steps);
void choose_tool(Workspace& workspace, Tool tool);
void toggle_drawer(Workspace& workspace, const std::string& title);
void freeze_active_view(Workspace& workspace);
void copy_measurements(Workspace& workspace);

}  // namespace glbeam::ui
