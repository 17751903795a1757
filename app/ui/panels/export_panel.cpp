#include "app/ui/export.hpp"
#include "app/ui/panels.hpp"
#include "app/ui/settings_form.hpp"
#include "app/ui/widgets.hpp"

namespace glbeam::ui {
namespace {

void draw_export(Workspace& workspace) {
  SettingsForm form(workspace);
  form.rows({"width", "height", "axes"});
  if (ImGui::Button("Export…")) export_view(workspace);
  tooltip(
      "Saves the active view as a picture or a figure, its frames as a movie, or its image as data. The "
      "extension picks the format.");
  ImGui::SameLine();
  if (ImGui::Button("Copy command")) copy_capture_command(workspace);
  tooltip("Copies the glbeam capture command that writes the same file.");
  if (!fold("Figures and movies")) return;
  form.rows({"title", "background", "print_width", "print_height", "dpi", "font_size", "mark_targets",
             "movie_rate"});
}

}  // namespace

Panel export_panel() {
  return {.title = "Export", .place = Panel::Place::sidebar_folded, .draw = draw_export};
}

}  // namespace glbeam::ui
