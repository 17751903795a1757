#include "app/ui/panels.hpp"
#include "app/ui/settings_form.hpp"
#include "app/ui/widgets.hpp"

namespace glbeam::ui {
namespace {

void draw_own_levels(Workspace& workspace) {
  ImGui::Checkbox("This view has its own levels", &workspace.active_view().own_levels);
  tooltip("Otherwise levels and colours are the same in all views, also of a frozen image.");
}

void draw_display(Workspace& workspace) {
  const ViewPicture* picture = workspace.active_picture();
  SettingsForm form(workspace);
  // A speed's range takes the place of the white level.
  const bool speed = picture != nullptr && picture->shape.quantity == Quantity::speed;
  form.rows({"dynamic_range", speed ? "velocity_range" : "white_level", "gain", "colormap"});
  form.skip({"white_level"});
  if (picture != nullptr &&
      (picture->shape.quantity == Quantity::velocity || picture->shape.quantity == Quantity::vector))
    form.rows({"velocity_range", "flow_level"});
  if (workspace.status.frozen_image) draw_own_levels(workspace);
  if (!fold("Depth gain, gamma and compression")) return;
  // The panels for the view and for export have these.
  form.skip({"velocity_range", "flow_level",       "view",         "opacity",      "slice",
             "slice_x",        "slice_y",          "slice_z",      "slice_turn",   "slice_tilt",
             "camera_azimuth", "camera_elevation", "zoom",         "pan_right",    "pan_down",
             "width",          "height",           "axes",         "target_count", "target_threshold",
             "title",          "background",       "print_width",  "print_height", "dpi",
             "font_size",      "distance_marks",   "region_marks", "mark_targets", "movie_rate"});
  form.skip({"rectangle_marks", "shading", "opacity_curve", "clip_x_min", "clip_x_max", "clip_y_min",
             "clip_y_max", "clip_z_min", "clip_z_max"});
  form.remaining_rows(DisplaySettings::heading);
  if (!workspace.status.frozen_image) draw_own_levels(workspace);
}

}  // namespace

Panel display_panel() { return {.title = "Display", .draw = draw_display}; }

}  // namespace glbeam::ui
