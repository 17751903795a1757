#include "app/ui/views/view_mouse.hpp"

#include <algorithm>
#include <utility>

#include "core/render/grid_frame.hpp"
#include "core/schemes/sector.hpp"

namespace glbeam::ui {
namespace {

using render::Projection;

constexpr double zoom_per_notch = 1.25;
constexpr double degrees_per_em = 6;

glm::vec2 mouse_position() { return from_im(ImGui::GetMousePos()); }

void move_crosshair(DisplaySettings& display, const Grid& grid, const Vec3& point) {
  render::set_crosshair(display, point);
  render::set_crosshair(display, render::crosshair(grid, display));
}

void step_slice(DisplaySettings& display, const ViewFrame& frame, double voxels) {
  if (frame.grid().dimensions() < 3 || frame.projection != Projection::slice) return;
  const Vec3 normal = render::towards_positive(frame.slice().plane.normal());
  const bool placed = display.slice_x && display.slice_y && display.slice_z;
  const Vec3 from = render::crosshair(frame.grid(), placed ? display : frame.picture.display);
  const double voxels_per_metre = glm::length(render::GridFrame(frame.grid()).index_shift(normal));
  move_crosshair(display, frame.grid(), from + normal * voxels / voxels_per_metre);
}

/// A notch is a millimetre at the far end of the distances, or a degree on each side. The spacing stays.
void resize_sector(Workspace& workspace, int along, double notches) {
  const std::array members{&BeamformSettings::azimuth, &BeamformSettings::elevation,
                           &BeamformSettings::distance};
  Settings settings = workspace.settings();
  std::optional<Axis>& set = settings.beamform.*members.at(along);
  const std::optional<Axis> before = set ? set : workspace.status.resolved.beamform.*members.at(along);
  if (!before || before->count < 2) return;
  const double length = before->last - before->first;
  const double notch = std::copysign(along == 2 ? 1e-3 : 1, length);
  const Axis after{round_to_parts(before->first - (along == 2 ? 0 : notch * notches), 1e6),
                   round_to_parts(before->last + notch * notches, 1e6)};
  if ((after.last - after.first) / notch < 1) return;
  const double steps = (before->count - 1) * (after.last - after.first) / length;
  set = Axis{after.first, after.last, std::max(2, static_cast<int>(std::lround(steps)) + 1)};
  workspace.set_settings(settings);
}

/// A millimetre a notch: deeper for depth, otherwise to both sides. The spacing stays.
void resize_region(Workspace& workspace, const Vec3& direction, double notches) {
  const std::array members{&BeamformSettings::x, &BeamformSettings::y, &BeamformSettings::z};
  const int along = render::nearest_axis(direction);
  Settings settings = workspace.settings();
  if (asks_for_sector(settings.beamform)) return resize_sector(workspace, along, notches);
  std::optional<Axis>& set = settings.beamform.*members.at(along);
  const std::optional<Axis> before = set ? set : workspace.status.resolved.beamform.*members.at(along);
  if (!before || before->count < 2) return;
  const double length = before->last - before->first;
  const double growth = std::copysign(1e-3, length) * notches;
  const double ratio = (length + growth) / length;
  if (ratio * std::abs(length) < 1e-3) return;
  const double first = before->first - (along == 2 ? 0 : growth / 2);
  set = Axis{std::round(first * 1e6) / 1e6, std::round((first + length + growth) * 1e6) / 1e6,
             std::max(2, static_cast<int>(std::lround((before->count - 1) * ratio)) + 1)};
  workspace.set_settings(settings);
}

void turn_wheel(Workspace& workspace, const ViewFrame& frame) {
  const ImGuiIO& io = ImGui::GetIO();
  DisplaySettings& display = workspace.active_view().display;
  const glm::vec2 mouse = mouse_position();
  if (io.KeyCtrl || mouse.x >= frame.box.max.x) {
    display.white_level =
        std::round(display.white_level.value_or(frame.picture.display.white_level.value_or(0))) -
        std::copysign(1.0, io.MouseWheel);
  } else if (io.KeyShift) {
    step_slice(display, frame, io.MouseWheel);
  } else if (frame.box.contains(mouse)) {
    render::zoom_about(display, frame.grid(), frame.size(), frame.pixel(mouse),
                       std::pow(zoom_per_notch, io.MouseWheel));
  } else if (frame.projection == Projection::slice && !frame.picture.request.image.frozen) {
    const render::Plane plane = frame.slice().plane;
    resize_region(workspace, mouse.x < frame.box.min.x ? plane.down : plane.right, -io.MouseWheel);
  }
}

}  // namespace

std::optional<Vec3> ViewMouse::handle(Workspace& workspace, int view, const ViewFrame& frame) {
  const bool hovered = ImGui::IsItemHovered();
  const bool wheel = hovered && ImGui::GetIO().MouseWheel != 0;
  if (wheel || ImGui::IsItemActivated()) workspace.layout().active = view;
  if (wheel) turn_wheel(workspace, frame);
  if (awaits_click_ && workspace.tool == Tool::navigate) {
    awaits_click_ = false;
    release(workspace);
  }

  if (ImGui::IsItemActivated() && !std::exchange(awaits_click_, false)) {
    view_ = view;
    press(workspace, frame);
  } else if (ImGui::IsItemActivated()) {
    pressed_at_ = glm::vec2(-FLT_MAX);
  }
  if (view == view_ && (ImGui::IsItemActive() || (awaits_click_ && hovered))) drag(workspace, frame);
  if (ImGui::IsItemDeactivated()) {
    const bool draws = drag_ == Drag::distance || drag_ == Drag::region_size;
    awaits_click_ = draws && glm::distance(mouse_position(), pressed_at_) < em(0.2F);
    if (!awaits_click_) release(workspace);
  }
  return hovered && frame.box.contains(mouse_position()) ? frame.world(mouse_position()) : std::nullopt;
}

void ViewMouse::press(Workspace& workspace, const ViewFrame& frame) {
  pressed_at_ = mouse_position();
  const std::optional<Vec3> point = frame.world(pressed_at_);
  const bool volume = frame.grid().dimensions() == 3;
  drag_ = Drag::nothing;
  if (!frame.box.contains(pressed_at_)) return;
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    drag_ = Drag::pan;
  } else if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && workspace.tool == Tool::navigate) {
    fit(workspace.active_view().display);
  } else if (frame.projection == Projection::camera) {
    drag_ = Drag::orbit;
    if (!volume || !point) return;
    const DisplaySettings& shown = frame.picture.display;
    const SlicePlane which =
        render::pick_plane(frame.grid(), shown, frame.size(), frame.pixel(pressed_at_))->plane;
    drag_ = Drag::plane;
    held_point_ = *point;
    held_normal_ = render::Plane::of(frame.grid(), shown, which).normal();
    held_crosshair_ = render::crosshair(frame.grid(), shown);
  } else if (workspace.tool == Tool::navigate) {
    grip_ = SurfaceGrip::at(workspace, frame, pressed_at_);
    drag_ = grip_ ? Drag::surface : volume ? Drag::crosshair : Drag::pan;
  } else if (point && !grab_mark(workspace, frame)) {
    start_mark(workspace, frame, *point);
  }
}

bool ViewMouse::grab_mark(Workspace& workspace, const ViewFrame& frame) {
  const auto is_under_mouse = [&](const Vec3& point) {
    return glm::distance(frame.screen(point), pressed_at_) < em(0.5F) &&
           frame.distance_to(point) < frame.scale();
  };
  auto& [distances, regions] = workspace.marks;
  for (std::size_t i = 0; workspace.tool == Tool::distance && i < 2 * distances.size(); ++i) {
    if (!is_under_mouse(distances[i / 2].at(i % 2))) continue;
    std::swap(distances[i / 2], distances.back());
    part_ = i % 2;
    drag_ = Drag::distance;
    return true;
  }
  for (part_ = 0; workspace.tool != Tool::distance && part_ < regions.size(); ++part_) {
    if (!is_under_mouse(regions[part_].centre)) continue;
    drag_ = Drag::region_centre;
    return true;
  }
  return false;
}

void ViewMouse::start_mark(Workspace& workspace, const ViewFrame& frame, const Vec3& point) {
  auto& [distances, regions] = workspace.marks;
  if (workspace.tool == Tool::distance) {
    distances.push_back({point, point});
    part_ = 1;
    drag_ = Drag::distance;
    return;
  }
  const bool rectangle = workspace.tool == Tool::rectangles;
  if (rectangle) {
    const Vec3 normal = frame.projection == Projection::slice ? frame.slice().plane.normal() : Vec3(0);
    if (std::abs(normal[render::nearest_axis(normal)]) < 1 - 1e-9)
      return workspace.show_error("A rectangle needs a slice that lies along the axes; take a circle");
    const double voxels_per_metre = glm::length(render::GridFrame(frame.grid()).index_shift(normal));
    least_half_widths_ = frame.grid().dimensions() == 3 ? glm::abs(normal) * 0.5 / voxels_per_metre : Vec3(0);
    held_point_ = point;
  }
  if (regions.size() == 2 || (!regions.empty() && regions[0].half_widths.has_value() != rectangle))
    regions.clear();
  part_ = regions.size();
  regions.push_back(rectangle ? render::Region::rectangle(point, Vec3(0)) : render::Region{point, 0});
  drag_ = Drag::region_size;
}

void ViewMouse::drag(Workspace& workspace, const ViewFrame& frame) {
  DisplaySettings& display = workspace.layout().views.at(view_).display;
  const glm::vec2 mouse = mouse_position();
  const glm::vec2 moved = ImGui::IsItemActivated() ? glm::vec2(0) : from_im(ImGui::GetIO().MouseDelta);
  if (drag_ == Drag::pan) {
    render::pan_by(display, frame.grid(), frame.size(), moved * pixel_ratio());
  } else if (drag_ == Drag::orbit) {
    display.camera_azimuth = std::remainder(display.camera_azimuth - moved.x / em() * degrees_per_em, 360.0);
    display.camera_elevation =
        std::clamp(display.camera_elevation + moved.y / em() * degrees_per_em, -90.0, 90.0);
  } else if (drag_ == Drag::plane) {
    const double shift =
        frame.camera().drag(held_point_, held_normal_, frame.pixel(pressed_at_), frame.pixel(mouse));
    move_crosshair(display, frame.grid(), held_crosshair_ + held_normal_ * shift);
  } else if (const std::optional<Vec3> point = frame.world(mouse)) {
    if (drag_ == Drag::crosshair && (ImGui::IsItemActivated() || moved != glm::vec2(0))) {
      move_crosshair(display, frame.grid(), *point);
    }
    if (drag_ == Drag::surface && grip_ && moved != glm::vec2(0)) grip_->move_to(workspace, *point);
    move_mark(workspace.marks, *point);
  }
}

void ViewMouse::move_mark(Marks& marks, const Vec3& point) const {
  if (drag_ == Drag::distance && !marks.distances.empty()) marks.distances.back().at(part_) = point;
  if (part_ >= marks.regions.size()) return;
  render::Region& region = marks.regions[part_];
  if (drag_ == Drag::region_size && !region.half_widths) region.radius = glm::distance(region.centre, point);
  if (drag_ == Drag::region_size && region.half_widths && point != held_point_) {
    region = render::Region::rectangle((held_point_ + point) / 2.0,
                                       glm::max(glm::abs(point - held_point_) / 2.0, least_half_widths_));
  }
  if (drag_ == Drag::region_centre) region.centre = point;
}

void ViewMouse::release(Workspace& workspace) {
  drag_ = Drag::nothing;
  std::erase_if(workspace.marks.distances, [](const auto& ends) { return ends[0] == ends[1]; });
  std::erase_if(workspace.marks.regions, [](const render::Region& region) { return region.radius == 0; });
}

}  // namespace glbeam::ui
