#include <fmt/core.h>

#include "app/ui/export.hpp"
#include "app/ui/panels.hpp"
#include "app/ui/settings_form.hpp"
#include "app/ui/theme.hpp"
#include "app/ui/widgets.hpp"
#include "core/io/write/pending_file.hpp"
#include "core/render/view_geometry.hpp"

namespace glbeam::ui {
namespace {

constexpr int most_shown_targets = 2000;

void number_cell(const std::string& digits) {
  ImGui::TableNextColumn();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                       std::max(0.F, em(3.6F) - ImGui::CalcTextSize(digits.c_str()).x));
  text(digits);
}

void draw_target_table(Workspace& workspace, const std::vector<render::Target>& targets) {
  constexpr std::array headings{"",           "x (mm)",  "y (mm)",  "z (mm)",
                                "Level (dB)", "Width x", "Width y", "Width z"};
  if (!ImGui::BeginTable("targets", headings.size(),
                         ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX | ImGuiTableFlags_ScrollY))
    return;
  ImGui::TableSetupScrollFreeze(0, 1);
  for (const char* heading : headings)
    ImGui::TableSetupColumn(heading, ImGuiTableColumnFlags_WidthStretch, *heading == 0 ? 0.5F : 1);
  ImGui::TableHeadersRow();
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const render::Target& target = targets[i];
    ImGui::TableNextColumn();
    if (ImGui::Selectable(std::to_string(i + 1).c_str(), false, ImGuiSelectableFlags_SpanAllColumns) &&
        workspace.status.volume) {
      render::set_crosshair(workspace.active_view().display, target.position);
    }
    for (int axis = 0; axis < 3; ++axis) number_cell(fmt::format("{:.3f}", target.position[axis] * 1e3));
    number_cell(fmt::format("{:.1f}", target.level_db));
    for (const auto& width : target.widths) number_cell(width ? fmt::format("{:.3f}", *width * 1e3) : "–");
  }
  ImGui::EndTable();
}

void save_targets(Workspace& workspace, const ViewPicture& picture) {
  const std::string table = render::targets_csv_header() + render::targets_csv_rows(picture.targets, 0);
  workspace.dialog.save("Save the targets", path_to_save(workspace, "-targets.csv"),
                        [&workspace, table](const FileDialog::Paths& files) {
                          io::PendingFile file(files.front());
                          file.append(table);
                          file.commit();
                          workspace.tell("Wrote " + files.front().string());
                        });
}

void draw_targets_panel(Workspace& workspace) {
  const ViewPicture* picture = workspace.active_picture();
  ImGui::BeginChild("controls", {em(20), 0});
  SettingsForm(workspace).rows({"target_count", "target_threshold"});
  workspace.targets_wanted =
      std::min(workspace.active_view().display.target_count.value_or(10), most_shown_targets);
  workspace.drawer_waits =
      picture != nullptr && picture->request.measurements.targets != workspace.targets_wanted;
  if (ImGui::Button("Save as CSV…") && picture != nullptr)
    workspace.attempt([&] { save_targets(workspace, *picture); });
  paragraph("The brightest local maxima, with their widths at −6 dB in mm.", colours::dim);
  if (workspace.status.volume) paragraph("Click one to move the slices there.", colours::dim);
  ImGui::EndChild();
  ImGui::SameLine();
  if (picture != nullptr) draw_target_table(workspace, picture->targets);
}

}  // namespace

Panel targets_panel() {
  return {.title = "Targets", .place = Panel::Place::drawer, .draw = draw_targets_panel, .key = "T"};
}

}  // namespace glbeam::ui
