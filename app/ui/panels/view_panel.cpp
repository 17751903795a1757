#include <algorithm>

#include "app/ui/panels.hpp"
#include "app/ui/settings_form.hpp"
#include "app/ui/widgets.hpp"
#include "core/render/view_geometry.hpp"
#include "core/schemes/automatic.hpp"

namespace glbeam::ui {
namespace {

void draw_slice_rows(SettingsForm& form, const Grid& grid) {
  const auto [x, y, z] = enclosing_axes(grid);
  for (const auto& [name, axis] : {std::pair("slice_x", x), {"slice_y", y}, {"slice_z", z}}) {
    form.row(name, std::min(axis.first, axis.last) * 1e3, std::max(axis.first, axis.last) * 1e3);
  }
  form.rows({"slice_turn", "slice_tilt"});
}

void draw_view_settings(Workspace& workspace) {
  const ViewPicture* picture = workspace.active_picture();

  ViewState& view = workspace.active_view();
  const Grid& grid = picture->shape.grid;
  SettingsForm form(workspace);
  if (grid.dimensions() == 3) {
    form.rows({"opacity"});
    draw_slice_rows(form, grid);
  }
  if (grid.dimensions() == 3 && !fold("Zoom and camera")) return;
  form.rows({"zoom", "pan_right", "pan_down"});
  if (render::projection_of(grid, view.display) != render::Projection::camera && !view.all_tags) return;
  form.rows({"camera_azimuth", "camera_elevation"});
  ImGui::Checkbox("Spin", &view.spinning);
}

}  // namespace

Panel view_panel() {
  return {.title = "View", .draw = draw_view_settings, .shown = [](Workspace& workspace) {
            return workspace.active_picture() != nullptr;
          }};
}

}  // namespace glbeam::ui
