#include <glm/common.hpp>

#include "app/ui/panels.hpp"
#include "app/ui/settings_form.hpp"
#include "app/ui/widgets.hpp"
#include "core/render/grid_frame.hpp"
#include "core/render/view_geometry.hpp"

namespace glbeam::ui {
namespace {

void draw_slice_rows(SettingsForm& form, const Grid& grid) {
  Vec3 low = grid.origin;
  Vec3 high = grid.origin;
  for (const Vec3& corner : render::corners_of(grid)) {
    low = glm::min(low, corner);
    high = glm::max(high, corner);
  }
  form.row("slice_x", low.x * 1e3, high.x * 1e3);
  form.row("slice_y", low.y * 1e3, high.y * 1e3);
  form.row("slice_z", low.z * 1e3, high.z * 1e3);
  form.rows({"slice_turn", "slice_tilt"});
}

void draw_view_settings(Workspace& workspace) {
  const ViewPicture* picture = workspace.active_picture();
  if (picture == nullptr) return;
  ViewState& view = workspace.active_view();
  const Grid& grid = picture->shape.grid;
  SettingsForm form(workspace);
  if (grid.dimensions() == 3) {
    form.rows({"opacity"});
    draw_slice_rows(form, grid);
  }
  if (grid.dimensions() == 3 && !fold("Zoom and camera")) return;
  form.rows({"zoom", "pan_right", "pan_down"});
  if (render::projection_of(grid, view.display) != render::Projection::camera) return;
  form.rows({"camera_azimuth", "camera_elevation"});
  ImGui::Checkbox("Spin", &view.spinning);
}

}  // namespace

Panel view_panel() { return {.title = "View", .draw = draw_view_settings}; }

}  // namespace glbeam::ui
