#include "app/ui/panels.hpp"
#include "app/ui/settings_form.hpp"
#include "app/ui/theme.hpp"
#include "app/ui/widgets.hpp"

namespace glbeam::ui {
namespace {

constexpr std::array place_names{"on the traces", "on the image", "on an ensemble"};

void draw_stages(Workspace& workspace) {
  Settings settings = workspace.settings();
  SettingsForm form(workspace);
  for (std::size_t index = 0; index < settings.stages.size(); ++index) {
    const std::shared_ptr<const StageDefinition> stage = settings.stages[index].definition;
    ImGui::PushID(static_cast<int>(index));
    const float button = ImGui::GetFrameHeight();
    const float last_column = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - button;
    ImGui::AlignTextToFramePadding();
    text(stage->name, colours::accent);
    tooltip(stage->file.string());
    ImGui::SameLine();
    text(place_names.at(static_cast<std::size_t>(stage->place)), colours::dim);
    bool raised = false;
    if (index > 0) {
      ImGui::SameLine();
      ImGui::SetCursorPosX(last_column - button - ImGui::GetStyle().ItemSpacing.x);
      raised = ImGui::ArrowButton("earlier", ImGuiDir_Up);
      tooltip("Run it earlier");
    }
    ImGui::SameLine();
    ImGui::SetCursorPosX(last_column);
    const bool removed = ImGui::Button("×", {button, button});
    tooltip("Remove it");
    form.stage_rows(stage->name);
    ImGui::PopID();
    if (raised) std::swap(settings.stages[index - 1], settings.stages[index]);
    if (removed) settings.stages.erase(settings.stages.begin() + static_cast<std::ptrdiff_t>(index));
    if (raised || removed) return workspace.set_settings(settings);
  }
}

}  // namespace

Panel stages_panel() {
  return {.title = "Stages", .draw = draw_stages, .shown = [](Workspace& workspace) {
            return !workspace.settings().stages.empty();
          }};
}

}  // namespace glbeam::ui
