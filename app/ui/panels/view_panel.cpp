#include <algorithm>

#include "app/ui/panels.hpp"
#include "app/ui/plot.hpp"
#include "app/ui/settings_form.hpp"
#include "app/ui/theme.hpp"
#include "core/render/view_geometry.hpp"
#include "core/render/volume_settings.hpp"
#include "core/schemes/automatic.hpp"

namespace glbeam::ui {
namespace {

/// For x, y and z, a row whose slider spans the volume. `name` has {} for the axis.
void draw_position_rows(SettingsForm& form, const Grid& grid, std::initializer_list<std::string_view> names) {
  const std::array<Axis, 3> axes = enclosing_axes(grid);
  for (std::size_t along = 0; along < axes.size(); ++along) {
    const auto [low, high] = std::minmax(axes.at(along).first, axes.at(along).last);
    for (const std::string_view name : names)
      form.row(fmt::format(fmt::runtime(name), "xyz"[along]), low * 1e3, high * 1e3);
  }
}

/// A drag sets the point of the curve that is nearest to the mouse.
void draw_opacity_curve(Workspace& workspace, const std::vector<int>& histogram) {
  workspace.histogram_bins_wanted = 64;
  DisplaySettings& display = workspace.active_view().display;
  Plot plot("opacity curve", {ImGui::GetContentRegionAvail().x, em(8)}, {"brightness", 0, 1},
            {"opacity", 1, 0});
  const auto bins = static_cast<double>(histogram.size());
  for (std::size_t bin = 0; bin < histogram.size(); ++bin) {
    // On a logarithmic scale, since what matters is in few voxels.
    const double height = std::log1p(histogram[bin]) / std::log(2.0 + std::ranges::max(histogram));
    const double left = static_cast<double>(bin) / bins;
    ImGui::GetWindowDrawList()->AddRectFilled(im(plot.screen({left, height})),
                                              im(plot.screen({left + 1 / bins, 0})), colours::rule);
  }
  const std::size_t count = display.opacity_curve.size() > 1 ? display.opacity_curve.size() : 11;
  std::vector<glm::dvec2> points;
  for (std::size_t point = 0; point < count; ++point) {
    const double brightness = static_cast<double>(point) / static_cast<double>(count - 1);
    points.emplace_back(brightness, render::opacity_at(display, brightness));
    ImGui::GetWindowDrawList()->AddCircleFilled(im(plot.screen(points.back())), em(0.2F), colours::accent);
  }
  plot.line(points, colours::accent);
  const std::optional<glm::dvec2> mouse = plot.mouse();
  if (!mouse || !ImGui::IsItemActive()) return;
  points.at(std::lround(mouse->x * static_cast<double>(count - 1))).y = mouse->y < 0.03 ? 0 : mouse->y;
  display.opacity_curve.clear();
  for (const glm::dvec2 point : points) display.opacity_curve.push_back(round_to_parts(point.y, 100));
}

void draw_ray_rows(Workspace& workspace, SettingsForm& form, const ViewPicture& picture) {
  if (workspace.active_view().display.view == View::volume) {
    form.rows({"opacity", "shading"});
    if (fold("Opacity curve")) {
      draw_opacity_curve(workspace, picture.histogram);
      form.rows({"opacity_curve"});
    }
  }
  if (fold("Clipping box")) draw_position_rows(form, picture.shape.grid, {"clip_{}_min", "clip_{}_max"});
}

void draw_view_settings(Workspace& workspace) {
  const ViewPicture& picture = *workspace.active_picture();
  ViewState& view = workspace.active_view();
  const Grid& grid = picture.shape.grid;
  SettingsForm form(workspace);
  if (grid.dimensions() == 3) {
    const bool cuts = view.display.view == View::slice || view.display.view == View::planes;
    cuts ? draw_position_rows(form, grid, {"slice_{}"}) : draw_ray_rows(workspace, form, picture);
    if (!fold(cuts ? "Oblique slices, zoom and camera###more" : "Zoom and camera###more")) return;
    if (cuts) form.rows({"slice_turn", "slice_tilt"});
  }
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
