#include "app/ui/banners.hpp"

#include <algorithm>

#include "app/ui/theme.hpp"
#include "core/live/server.hpp"
#include "core/schemes/plausibility.hpp"

namespace glbeam::ui {
namespace {

constexpr int most_banner_lines = 8;

std::string_view first_lines(std::string_view words) {
  std::size_t end = 0;
  for (int line = 0; line < most_banner_lines && end != std::string_view::npos; ++line)
    end = words.find('\n', end + 1);
  return words.substr(0, end);
}

void draw_banner(std::string_view heading, std::string_view words) {
  if (words.empty()) return;
  text(heading, colours::text);
  paragraph(first_lines(words), colours::error);
}

void begin_banner(const char* name, const Box& area, bool at_top, ImU32 ground) {
  ImGui::SetNextWindowPos(
      {(area.min.x + area.max.x) / 2, at_top ? area.min.y + em(2.4F) : area.max.y - em(0.5F)},
      ImGuiCond_Always, {0.5F, at_top ? 0.F : 1.F});
  ImGui::SetNextWindowSize({std::min(area.size().x - em(2), em(50)), 0});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ground);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.3F));
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
}

std::vector<std::string> present_warnings(Workspace& workspace) {
  std::vector<std::string> all = workspace.status.report.warnings;
  const auto add = [&](const std::vector<std::string>& more) {
    all.insert(all.begin(), more.begin(), more.end());
  };
  add(workspace.status.shader_hints);
  if (workspace.server != nullptr) add(workspace.server->status().warnings);
  if (const auto& source = workspace.status.source) {
    add(override_warnings(source->acquisition(), workspace.from_file, workspace.settings().beamform));
    add(source->acquisition().warnings);
  }
  return all;
}

// Without the frames that it starts with, which change as more are shown.
std::string kind_of_warning(const std::string& warning) {
  return warning.starts_with("frame") ? warning.substr(warning.find(':') + 1) : warning;
}

}  // namespace

void draw_banners(Workspace& workspace, const Box& area) {
  const ViewerStatus& status = workspace.status;
  const std::string shader_error = status.shader_error.empty() && workspace.server != nullptr
                                       ? workspace.server->status().shader_error
                                       : status.shader_error;
  if (status.open_error.empty() && status.error.empty() && shader_error.empty()) return;
  begin_banner("banners", area, true, colours::error_ground);
  draw_banner("A shader does not compile. The last good one is still running.", shader_error);
  draw_banner("The picture does not follow these settings.", status.error);
  draw_banner("That could not be opened.", status.open_error);
  if (!status.open_error.empty()) {
    if (ImGui::Button("Dismiss")) workspace.viewer.dismiss_open_error();
    ImGui::SameLine();
    if (ImGui::Button("Retry with these settings"))
      workspace.open(workspace.last_opened, workspace.settings());
    tooltip(
        "Opens it with the sidebar's settings, for a file that lacks a value such as the speed of sound.");
  }
  ImGui::End();
}

void draw_stage_question(Workspace& workspace, const Box& area) {
  const std::optional<Workspace::Unconfirmed> asked = workspace.unconfirmed;
  if (!asked) return;
  begin_banner("stages", area, true, colours::warning_ground);
  paragraph("These settings use stages, which are programs for your GPU. Run them only if you trust them.",
            colours::text);
  for (const std::filesystem::path& stage : asked->stages) paragraph(stage.string(), colours::warning);
  if (ImGui::Button("Run them"))
    workspace.attempt([&] { workspace.load_settings(asked->settings_file, true); });
  ImGui::SameLine();
  if (ImGui::Button("Cancel")) workspace.unconfirmed.reset();
  ImGui::End();
}

void draw_warnings(Workspace& workspace, const Box& area) {
  std::vector<std::string> warnings = present_warnings(workspace);
  std::erase_if(warnings, [&](const std::string& each) {
    return workspace.dismissed_warnings.contains(kind_of_warning(each));
  });
  if (warnings.empty()) return;
  begin_banner("warnings", area, false, colours::warning_ground);
  for (const std::string& warning : warnings) paragraph(warning, colours::warning);
  if (ImGui::Button("Dismiss")) {
    for (const std::string& warning : warnings) workspace.dismissed_warnings.insert(kind_of_warning(warning));
  }
  ImGui::End();
}

}  // namespace glbeam::ui
