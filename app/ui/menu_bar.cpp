#include "app/ui/menu_bar.hpp"

#include <algorithm>

#include "app/ui/theme.hpp"
#include "app/ui/widgets.hpp"

namespace glbeam::ui {
namespace {

void draw_source_menus(Workspace& workspace) {
  if (ImGui::BeginMenu("Open recent", !workspace.preferences.recent.empty())) {
    for (const auto& files : workspace.preferences.recent) {
      if (files.empty()) continue;
      const std::string more = files.size() > 1 ? " and " + std::to_string(files.size() - 1) + " more" : "";
      if (selectable_text(files.front().string() + more)) workspace.open({.files = files});
    }
    ImGui::EndMenu();
  }
  if (ImGui::BeginMenu("Open a demo")) {
    for (const simulate::DemoInfo& demo : simulate::demos()) {
      if (selectable_text(demo.name)) workspace.open({.demo = std::string(demo.name)});
      tooltip(demo.description);
    }
    ImGui::EndMenu();
  }
}

void draw_menu(Workspace& workspace, const std::string& menu, const std::vector<Action>& actions) {
  if (!ImGui::BeginMenu(menu.c_str())) return;
  for (const Action& action : actions) {
    if (action.menu != menu) continue;
    if (action.label.empty()) {
      ImGui::Separator();
    } else if (ImGui::MenuItem(action.label.c_str(), action.key.c_str(),
                               action.checked && action.checked(workspace))) {
      workspace.attempt([&] { action.run(workspace); });
    }
    if (&action == &actions.front()) draw_source_menus(workspace);
  }
  ImGui::EndMenu();
}

void draw_toolbar(Workspace& workspace) {
  const auto tool_button = [&](const char* label, Tool tool, std::string_view help) {
    if (toggle_button(label, workspace.tool == tool, help)) choose_tool(workspace, tool);
  };
  const float sidebar = workspace.preferences.sidebar ? em(workspace.preferences.sidebar_width) : 0;
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX() + em(), sidebar + em(0.3F)));
  tool_button("Navigate", Tool::navigate, "Drag to pan, or to move a volume's crosshair (Esc)");
  tool_button("Distance", Tool::distance, "Drag a line for its length and its profile (L)");
  tool_button("Circles", Tool::circles, "Drag one for its mean and deviation, two for contrast and gCNR (R)");
  tool_button("Rectangles", Tool::rectangles, "The same with rectangles (B)");
  ImGui::Dummy({em(), 0});
  text("Views", colours::dim);
  for (int count = 1; count <= max_views; ++count) {
    const std::string label = std::to_string(count);
    if (toggle_button(label.c_str(), workspace.layout().count == count, "How many views to show")) {
      workspace.layout().set_count(count);
    }
  }
  ImGui::Dummy({em(), 0});
  if (toggle_button("Freeze", false, "Keep a copy of the image beside it, to compare (F)"))
    freeze_active_view(workspace);
}

void help_row(std::string_view input, std::string_view effect) {
  const float column = ImGui::GetCursorPosX() + em(8);
  text(input, colours::accent);
  ImGui::SameLine();
  ImGui::SetCursorPosX(column);
  text(effect);
}

void draw_mouse_help() {
  help_row("Wheel", "Zoom");
  help_row("Shift + wheel", "Move a slice through a volume");
  help_row("Ctrl + wheel", "White level; on a slider, one step");
  help_row("Wheel on ruler", "Widen or narrow the region");
  help_row("Drag", "Pan, move the crosshair or turn in 3-D");
  help_row("Drag a plane", "Move it");
  help_row("Right drag", "Pan");
  help_row("Double click", "Fit the image");
  help_row("Drop files", "Open them, or add a .meta file's stage");
  ImGui::Spacing();
}

}  // namespace

void draw_menu_bar(Workspace& workspace, const std::vector<Action>& actions) {
  if (!ImGui::BeginMenuBar()) return;
  std::string menu;
  for (const Action& action : actions) {
    if (action.menu != menu) draw_menu(workspace, menu = action.menu, actions);
  }
  draw_toolbar(workspace);
  ImGui::EndMenuBar();
}

void draw_help(Workspace& workspace, const std::vector<Action>& actions) {
  if (!workspace.show_help) return;
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Appearing, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({0, 0}, ImGui::GetIO().DisplaySize);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::Begin("Mouse and keys", &workspace.show_help,
               ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse);
  ImGui::PopStyleVar();
  ImGui::BeginGroup();
  draw_mouse_help();
  bool first_column = true;
  for (const Action& action : actions) {
    if (action.menu == "View" && std::exchange(first_column, false)) {
      ImGui::EndGroup();
      ImGui::SameLine(0, em(2));
      ImGui::BeginGroup();
    }
    if (!action.key.empty()) help_row(action.key, action.label);
  }
  ImGui::EndGroup();
  ImGui::End();
}

}  // namespace glbeam::ui
