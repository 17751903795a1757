#include "app/ui/sidebar.hpp"

#include <imgui_stdlib.h>

#include <utility>

#include "app/ui/settings_form.hpp"
#include "app/ui/theme.hpp"
#include "app/ui/widgets.hpp"

namespace glbeam::ui {
namespace {

void draw_sidebar_panel(Workspace& workspace, const Panel& panel) {
  const bool open = ImGui::CollapsingHeader(
      panel.title.c_str(), panel.place == Panel::Place::sidebar ? ImGuiTreeNodeFlags_DefaultOpen : 0);
  if (panel.remark) {
    const glm::vec2 end = from_im(ImGui::GetItemRectMax()) - from_im(ImGui::GetStyle().FramePadding);
    draw_text(end, {1, 1}, panel.remark(workspace), colours::warning);
  }
  if (!open) return;
  ImGui::PushID(panel.title.c_str());
  panel.draw(workspace);
  ImGui::PopID();
}

}  // namespace

void Sidebar::draw(Workspace& workspace, const std::vector<Panel>& panels) {
  if (std::exchange(workspace.starts_search, false)) ImGui::SetKeyboardFocusHere();
  const float button = ImGui::GetFrameHeight();
  const bool searched = !search_.empty();
  ImGui::SetNextItemWidth(searched ? -button - ImGui::GetStyle().ItemSpacing.x : -FLT_MIN);
  ImGui::InputTextWithHint("##search", "Find a setting (Ctrl+F)", &search_,
                           ImGuiInputTextFlags_AutoSelectAll);
  if (searched) {
    ImGui::SameLine();
    if (ImGui::Button("×", {button, button})) search_.clear();
    if (!SettingsForm(workspace).found_rows(search_)) paragraph("No setting has those words.", colours::dim);
    return;
  }
  for (const Panel& panel : panels) {
    if (panel.place != Panel::Place::drawer && panel.applies(workspace)) draw_sidebar_panel(workspace, panel);
  }
}

}  // namespace glbeam::ui
