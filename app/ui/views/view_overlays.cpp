#include "app/ui/views/view_overlays.hpp"

#include <fmt/core.h>

#include "app/ui/plot.hpp"
#include "app/ui/theme.hpp"
#include "app/ui/views/medium_overlay.hpp"
#include "core/render/grid_frame.hpp"

namespace glbeam::ui {
namespace {

/// Such as "x -3.00  z 12.00 mm"; y is left out where the whole grid has y = 0.
std::string position_text(const Vec3& point, const Grid& grid) {
  const bool has_elevation = grid.origin.y != 0 || render::extent_along(grid, {0, 1, 0}) != 0;
  const std::string y = has_elevation ? fmt::format("y {:.2f}  ", point.y * 1e3) : "";
  return fmt::format("x {:.2f}  {}z {:.2f} mm", point.x * 1e3, y, point.z * 1e3);
}

using render::Projection;

void draw_segment(glm::vec2 from, glm::vec2 to, ImU32 colour, float width = stroke()) {
  ImGui::GetWindowDrawList()->AddLine(im(from), im(to), colour, width);
}

/// A dark edge keeps a mark in sight over white.
ImU32 edge_of(ImU32 colour) { return colours::faded(IM_COL32_BLACK, colour >> IM_COL32_A_SHIFT); }

void draw_ring(glm::vec2 centre, float radius, ImU32 colour) {
  ImGui::GetWindowDrawList()->AddCircle(im(centre), radius, edge_of(colour), 48, 3 * stroke());
  ImGui::GetWindowDrawList()->AddCircle(im(centre), radius, colour, 48, stroke());
}

/// Which way x, y and z point, and a bar of known length.
void draw_bearings(const ViewFrame& frame) {
  const render::Camera camera = frame.camera();
  const glm::vec2 origin(frame.box.min.x + em(2.6F), frame.box.max.y - em(3));
  for (int axis = 0; axis < 3; ++axis) {
    const glm::vec2 seen(camera.right[axis], camera.down[axis]);
    draw_segment(origin, origin + seen * em(1.5F), colours::label);
    draw_text(origin + seen * em(2.1F), {0.5F, 0.5F}, std::string_view("xyz").substr(axis, 1),
              colours::label);
  }
  const double longest = frame.scale() * em(6) * 1e3;
  const double decade = std::pow(10.0, std::floor(std::log10(longest)));
  const double millimetres = decade * (longest >= 5 * decade ? 5 : longest >= 2 * decade ? 2 : 1);
  const glm::vec2 end = frame.box.max - em(0.7F);
  draw_segment(end - glm::vec2(millimetres * 1e-3 / frame.scale(), 0), end, colours::label, 2 * stroke());
  draw_text(end - glm::vec2(0, em(0.3F)), {1, 1}, fmt::format("{:g} mm", millimetres), colours::label);
}

/// Each line is where another slice cuts this one, in that slice's colour. The middle stays clear.
void draw_crosshair(const ViewFrame& frame) {
  const SlicePlane own = frame.picture.display.slice;
  const std::array others{own == SlicePlane::xy ? SlicePlane::xz : SlicePlane::xy,
                          own == SlicePlane::yz ? SlicePlane::xz : SlicePlane::yz};
  const glm::vec2 centre = glm::floor(frame.screen(render::crosshair(frame.grid(), frame.picture.display)));
  for (int axis = 0; axis < 2; ++axis) {
    const ImU32 colour = colours::of(render::plane_colors.at(static_cast<std::size_t>(others.at(axis))));
    for (const float side : {-1.F, 1.F}) {
      glm::vec2 from = centre;
      glm::vec2 to = centre;
      from[axis] += side * em(1.2F);
      to[axis] =
          side < 0 ? std::min(frame.box.min[axis], from[axis]) : std::max(frame.box.max[axis], from[axis]);
      draw_segment(from, to, colours::faded(colour, 150));
    }
  }
}

void draw_held_plane(const ViewFrame& frame) {
  const DisplaySettings& display = frame.picture.display;
  const auto hit =
      render::pick_plane(frame.grid(), display, frame.size(), frame.pixel(from_im(ImGui::GetMousePos())));
  if (!hit) return;
  const std::vector<Vec3> corners =
      render::Plane::of(frame.grid(), display, hit->plane).outline(frame.grid());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    draw_segment(frame.screen(corners[i]), frame.screen(corners[(i + 1) % corners.size()]),
                 colours::of(render::plane_colors.at(static_cast<std::size_t>(hit->plane))), 2.5F * stroke());
  }
  ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
}

void draw_rectangle(const render::Region& region, std::string_view name, const ViewFrame& frame) {
  const auto sides = render::sides_of(
      region, frame.projection == Projection::slice ? std::optional(frame.slice().plane) : std::nullopt);
  if (sides.empty()) return;
  const glm::vec2 centre = frame.screen(region.centre);
  float top = centre.y;
  for (const auto& [from, to] : sides) {
    draw_segment(frame.screen(from), frame.screen(to), edge_of(colours::measure), 3 * stroke());
    top = std::min({top, frame.screen(from).y, frame.screen(to).y});
  }
  for (const auto& [from, to] : sides) draw_segment(frame.screen(from), frame.screen(to), colours::measure);
  draw_ring(centre, em(0.12F), colours::measure);
  draw_tag({centre.x, top - em(0.2F)}, {0.5F, 1}, name, colours::measure);
}

void draw_region_legend(const ViewFrame& frame) {
  const ViewPicture& picture = frame.picture;
  if (picture.levels.empty()) return;
  const std::vector<std::string> lines = render::region_legend(picture.levels.front(), picture.contrast);
  draw_tag({frame.box.min.x + em(0.2F), frame.box.max.y - em(0.2F)}, {0, 1},
           lines.front() + "\n" + lines.back(), colours::measure);
}

void draw_marks(const Marks& marks, const ViewFrame& frame) {
  for (const auto& [from, to] : marks.distances) {
    const bool in_plane = std::max(frame.distance_to(from), frame.distance_to(to)) < frame.scale();
    const ImU32 colour = colours::faded(colours::measure, in_plane ? 255 : 70);
    const glm::vec2 a = frame.screen(from);
    const glm::vec2 b = frame.screen(to);
    draw_segment(a, b, edge_of(colour), 3 * stroke());
    draw_segment(a, b, colour);
    for (const glm::vec2 end : {a, b}) draw_ring(end, em(0.25F), colour);
    if (in_plane)
      draw_tag((a + b) / 2.F - glm::vec2(0, em(0.5F)), {0.5F, 1},
               fmt::format("{:.2f} mm", glm::distance(from, to) * 1e3), colour);
  }
  for (std::size_t i = 0; i < marks.regions.size(); ++i) {
    const render::Region& region = marks.regions[i];
    if (region.half_widths) draw_rectangle(region, i == 0 ? "A" : "B", frame);
    const double off = frame.distance_to(region.centre);
    if (region.half_widths || off > region.radius) continue;
    const auto radius =
        static_cast<float>(std::sqrt(region.radius * region.radius - off * off) / frame.scale());
    const glm::vec2 centre = frame.screen(region.centre);
    draw_ring(centre, radius, colours::measure);
    draw_ring(centre, em(0.12F), colours::measure);
    draw_tag(centre - glm::vec2(0, radius + em(0.2F)), {0.5F, 1}, i == 0 ? "A" : "B", colours::measure);
  }
}

void draw_targets(const Workspace& workspace, const ViewFrame& frame) {
  for (const ViewPicture& other : workspace.status.views) {
    if (other.request.image != frame.picture.request.image) continue;
    for (std::size_t i = other.targets.size(); i-- > 0;) {  // The brightest go on top.
      if (frame.distance_to(other.targets[i].position) > render::target_reach) continue;
      const glm::vec2 at = frame.screen(other.targets[i].position);
      if (frame.projection == Projection::curve) {
        draw_segment({at.x, frame.box.min.y}, {at.x, frame.box.max.y}, colours::faded(colours::target, 90));
        draw_tag({at.x, frame.box.max.y - em(0.3F)}, {0.5F, 1}, std::to_string(i + 1), colours::target);
        continue;
      }
      draw_ring(at, em(0.6F), colours::target);
      draw_tag(at + glm::vec2(em(0.55F), -em(0.35F)), {0, 1}, std::to_string(i + 1), colours::target);
    }
  }
}

void draw_reading(const ViewFrame& frame) {
  const ViewPicture& picture = frame.picture;
  if (!picture.cursor) return;
  const render::Reading& reading = *picture.cursor;
  const std::string velocity = reading.velocity ? fmt::format("   {:.1f} mm/s", *reading.velocity * 1e3) : "";
  std::string level = std::isfinite(reading.level_db)
                          ? fmt::format("{:.1f} dB ({:+.1f} from white)", reading.level_db,
                                        reading.level_db - picture.display.white_level.value_or(0))
                          : "no echo";
  if (picture.shape.quantity == Quantity::density)
    level = fmt::format("{:.1f} tracks", std::pow(10.0, reading.level_db / 20));
  if (picture.shape.quantity == Quantity::speed) level = "speed";
  draw_tag(frame.box.min + em(0.2F), {0, 0},
           position_text(reading.position, frame.grid()) + "\n" + level + velocity, colours::text);
}

}  // namespace

void draw_colour_bar(const ViewFrame& frame, std::string_view remark) {
  if (frame.projection == Projection::curve) return;
  const render::ColorBar bar(frame.picture.display, frame.picture.shape.quantity);
  const Box& picture = frame.box;
  draw_text(glm::vec2(picture.max.x, picture.min.y) + glm::vec2(em(0.5F), em()), {0, 0}, remark,
            colours::target);
  const Box box{{picture.max.x + std::round(em(0.5F)), picture.min.y + em(remark.empty() ? 1.7F : 2.7F)},
                {picture.max.x + std::round(em(1.2F)), picture.max.y - em(0.6F)}};
  const auto row = [&](double fraction) { return box.min.y + static_cast<float>(fraction) * box.size().y; };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto steps = static_cast<double>(bar.colors.size());
  for (std::size_t i = 0; i < bar.colors.size(); ++i) {
    const auto step = static_cast<double>(i);
    list.AddRectFilled({box.min.x, row(step / steps)}, {box.max.x, row((step + 1) / steps)},
                       colours::of(bar.colors.at(i)));
  }
  list.AddRect(im(box.min), im(box.max), colours::rule);
  for (const render::Tick& tick : bar.ruler.ticks(box.size().y, em(2))) {
    draw_text({box.max.x + em(0.3F), row(tick.fraction)}, {0, 0.5F}, tick.label, colours::label);
  }
  const float title_room = colour_bar_margin() - em(0.3F) - ImGui::CalcTextSize(bar.ruler.title.c_str()).x;
  draw_text({picture.max.x + std::min(title_room, em(0.5F)), picture.min.y}, {0, 0}, bar.ruler.title,
            colours::label);
}

void draw_rulers(const ViewFrame& frame, float right) {
  if (frame.projection == Projection::camera) return draw_bearings(frame);
  const bool curve = frame.projection == Projection::curve;
  draw_left_ruler(curve ? render::ColorBar(frame.picture.display, frame.picture.shape.quantity).ruler
                        : frame.slice().vertical(),
                  frame.box);
  draw_bottom_ruler(curve ? frame.curve().horizontal() : frame.slice().horizontal(), frame.box,
                    right - em(0.3F));
}

void draw_overlays(Workspace& workspace, const ViewFrame& frame) {
  if (frame.grid().dimensions() == 3) {
    if (frame.projection == Projection::slice && workspace.preferences.crosshair) draw_crosshair(frame);
    if (frame.picture.display.view == View::planes && ImGui::IsItemHovered() && !ImGui::IsItemActive())
      draw_held_plane(frame);
  }
  draw_medium(workspace, frame);
  draw_targets(workspace, frame);
  draw_marks(workspace.marks, frame);
  draw_region_legend(frame);
  draw_reading(frame);
}

}  // namespace glbeam::ui
