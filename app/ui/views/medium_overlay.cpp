#include "app/ui/views/medium_overlay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/ui/plot.hpp"
#include "app/ui/theme.hpp"
#include "core/schemes/refraction.hpp"
#include "core/schemes/sector.hpp"

namespace glbeam::ui {
namespace {

constexpr std::size_t most_point_handles = 24;
// Of the half width that is seen, how far out a plane's handles for tilting begin.
constexpr double tilting_part = 0.7;

bool shows_depth(const ViewFrame& frame) {
  return frame.projection == render::Projection::slice && frame.slice().plane.down.z > 0.999;
}

// A frozen image keeps its own.
Medium shown_medium(Workspace& workspace, const ViewFrame& frame) {
  const std::shared_ptr<const ImageOrigin>& origin = frame.picture.origin;
  if (!frame.picture.request.image.frozen) return workspace.medium();
  return origin ? stated_medium(origin->source->acquisition(), origin->settings.beamform) : Medium{};
}

// The part of the view that the grid fills.
Box image_box(const ViewFrame& frame) {
  Box box{glm::vec2(FLT_MAX), glm::vec2(-FLT_MAX)};
  for (const Vec3& corner : frame.slice().plane.outline(frame.grid()))
    box = {glm::min(box.min, frame.screen(corner)), glm::max(box.max, frame.screen(corner))};
  return {glm::max(box.min, frame.box.min), glm::min(box.max, frame.box.max)};
}

Vec3 on_surface(const ViewFrame& frame, const Surface& surface, float column) {
  Vec3 point = frame.slice().world(frame.pixel({column, frame.box.min.y}));
  point.z = depth_at(surface, point.x);
  return point;
}

// Where a curve's points are seen, if they can be held.
std::vector<glm::vec2> point_handles(const ViewFrame& frame, const Surface& surface) {
  std::vector<glm::vec2> handles;
  if (surface.points.size() > most_point_handles || frame.slice().plane.right.x < 0.999) return handles;
  for (const glm::dvec2& point : surface.points)
    handles.push_back(frame.screen({point.x, frame.slice().plane.point.y, point.y}));
  return handles;
}

void draw_surface(const ViewFrame& frame, const Surface& surface, bool is_held) {
  const Box box = image_box(frame);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 colour = colours::faded(colours::surface, is_held ? 255 : 170);
  // Dashed, so that the surface's own echo shows.
  const int dashes = static_cast<int>(box.size().x / em(0.5F)) | 1;
  const auto at = [&](double part) {
    return im(frame.screen(on_surface(frame, surface, box.min.x + static_cast<float>(part) * box.size().x)));
  };
  for (int dash = 0; dash < dashes; dash += is_held ? 1 : 2)
    list.AddLine(at(1.0 * dash / dashes), at((dash + 1.0) / dashes), colour, 1.5F * stroke());
  for (const glm::vec2 handle : point_handles(frame, surface))
    list.AddCircleFilled(im(handle), em(0.2F), colour);
  if (!surface.points.empty() || frame.slice().plane.right.x < 0.999) return;
  for (const double side : {-1, 1})
    list.AddCircleFilled(at(0.5 + side * (1 + tilting_part) / 4), em(0.25F), colour);
}

void draw_map(const ViewFrame& frame, const SpeedMap& map) {
  constexpr int cells = 64;
  const Box box = image_box(frame);
  const auto slice = frame.slice();
  const auto corner = [&](int column, int row) {
    return box.min + box.size() * glm::vec2(column, row) / float{cells};
  };
  std::vector<ImU32> tints;
  for (int node = 0; node < (cells + 1) * (cells + 1); ++node) {
    const double speed =
        1 / slowness_at(map, slice.world(frame.pixel(corner(node % (cells + 1), node / (cells + 1)))));
    const double part = std::clamp((speed - map.least) / std::max(map.most - map.least, 1e-3), 0.0, 1.0);
    const glm::ivec3 tint = glm::mix(Vec3(40, 110, 255), Vec3(255, 150, 30), part);
    tints.push_back(IM_COL32(tint.x, tint.y, tint.z, 90));
  }
  for (int row = 0; row < cells; ++row) {
    for (int column = 0; column < cells; ++column) {
      const ImU32* above = &tints[row * (cells + 1) + column];
      ImGui::GetWindowDrawList()->AddRectFilledMultiColor(im(corner(column, row)),
                                                          im(corner(column + 1, row + 1)), above[0], above[1],
                                                          above[cells + 2], above[cells + 1]);
    }
  }
  draw_tag(glm::vec2(box.min.x + em(0.2F), box.max.y - em(0.2F)), {0, 1},
           fmt::format("{:.0f} m/s (blue) to {:.0f} m/s (orange)", map.least, map.most), colours::text);
}

// An automatic region follows the medium, and would move the image under the mouse.
void hold_region(Workspace& workspace) {
  Settings settings = workspace.settings();
  BeamformSettings& own = settings.beamform;
  const BeamformSettings& resolved = workspace.status.resolved.beamform;
  const Acquisition& acquisition = workspace.status.source->acquisition();
  if (asks_for_sector(own) || acquisition.preferences.grid ||
      !bends_strongly(workspace.medium(), acquisition.sound_speed))
    return;
  for (const auto axis : {&BeamformSettings::x, &BeamformSettings::y, &BeamformSettings::z}) {
    if (!(own.*axis)) own.*axis = resolved.*axis;
  }
  workspace.set_settings(settings);
}

}  // namespace

void draw_medium(Workspace& workspace, const ViewFrame& frame) {
  if (frame.projection != render::Projection::slice) return;
  const Medium medium = shown_medium(workspace, frame);
  if (medium.map && workspace.show_map) draw_map(frame, *medium.map);
  if (!workspace.show_surfaces || !shows_depth(frame)) return;
  const std::optional<SurfaceGrip> near =
      ImGui::IsItemHovered() ? SurfaceGrip::at(workspace, frame, from_im(ImGui::GetMousePos()))
                             : std::nullopt;
  if (near) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
  for (int layer = 0; layer < std::ssize(medium.layers); ++layer) {
    if (const std::optional<Surface>& bottom = medium.layers[layer].bottom)
      draw_surface(frame, *bottom, near && near->layer() == layer);
  }
}

std::optional<SurfaceGrip> SurfaceGrip::at(Workspace& workspace, const ViewFrame& frame,
                                           glm::vec2 on_screen) {
  if (!workspace.show_surfaces || workspace.tool != Tool::navigate || !shows_depth(frame) ||
      frame.picture.request.image.frozen)
    return std::nullopt;
  const Box box = image_box(frame);
  if (on_screen.x < box.min.x || on_screen.x > box.max.x) return std::nullopt;
  SurfaceGrip grip;
  grip.medium_ = workspace.medium();
  grip.held_ = frame.slice().world(frame.pixel(on_screen));
  for (const Layer& layer : grip.medium_.layers) {
    if (!layer.bottom) break;
    const Surface& surface = *layer.bottom;
    if (std::abs(frame.screen(on_surface(frame, surface, on_screen.x)).y - on_screen.y) > em(0.4F)) {
      ++grip.layer_;
      continue;
    }
    const float middle = (box.min.x + box.max.x) / 2;
    if (surface.points.empty() && frame.slice().plane.right.x > 0.999 &&
        std::abs(on_screen.x - middle) > tilting_part * box.size().x / 2)
      grip.pivot_ = on_surface(frame, surface, middle).x;
    const std::vector<glm::vec2> handles = point_handles(frame, surface);
    for (std::size_t index = 0; index < handles.size(); ++index) {
      if (glm::distance(handles[index], on_screen) < em(0.5F)) grip.point_ = index;
    }
    return grip;
  }
  return std::nullopt;
}

void SurfaceGrip::move_to(Workspace& workspace, const Vec3& point) const {
  Medium medium = medium_;
  Surface surface = medium.layers[layer_].bottom.value();
  const double shift = round_to_parts(point.z - held_.z, 1e5);
  if (!surface.points.empty()) {
    for (std::size_t index = 0; index < surface.points.size(); ++index) {
      double& depth = surface.points[index].y;
      if (point_.value_or(index) == index) depth = round_to_parts(depth + shift, 1e6);
    }
    medium.layers[layer_].bottom = surface;
  } else if (pivot_) {
    const double pivot_depth = depth_at(surface, *pivot_);
    const double slope = (depth_at(surface, held_.x) + shift - pivot_depth) / (held_.x - *pivot_);
    move_layers(medium, layer_,
                {round_to_parts(pivot_depth - slope * *pivot_, 1e6),
                 round_to_parts(std::atan(slope) * 180 / pi, 100)});
  } else {
    move_layers(medium, layer_, {round_to_parts(surface.depth + shift, 1e6), surface.tilt_degrees});
  }
  hold_region(workspace);
  workspace.set_medium(medium);
}

}  // namespace glbeam::ui
