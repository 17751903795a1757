#include "app/ui/views/tag_planes.hpp"

#include <algorithm>

#include "app/ui/imgui_version.hpp"
#include "app/ui/plot.hpp"
#include "app/ui/theme.hpp"
#include "app/ui/views/view_overlays.hpp"
#include "core/render/grid_frame.hpp"

namespace glbeam::ui {
namespace {

constexpr int tag_picture_side = 768;
/// Small tiles, drawn from back to front, stand in for a depth buffer and for perspective within a texture.
constexpr int tiles_per_side = 32;

struct PlaneTile {
  double depth = 0;
  unsigned texture = 0;
  std::array<ImVec2, 4> corners;
  std::array<ImVec2, 4> texels;
};

std::vector<const ViewPicture*> tagged_planes(Workspace& workspace) {
  std::vector<const ViewPicture*> planes;
  for (std::size_t slot = workspace.layout().visible().size(); slot < workspace.status.views.size(); ++slot) {
    const ViewPicture& picture = workspace.status.views[slot];
    if (picture.texture && picture.request.image.tag && picture.shape.grid.dimensions() == 2)
      planes.push_back(&picture);
  }
  return planes;
}

Grid box_round(const std::vector<const ViewPicture*>& planes) {
  Vec3 low = planes.front()->shape.grid.origin;
  Vec3 high = low;
  for (const ViewPicture* plane : planes) {
    for (const Vec3& corner : render::corners_of(plane->shape.grid)) {
      low = glm::min(low, corner);
      high = glm::max(high, corner);
    }
  }
  return Grid::from_axes({low.x, high.x, 2}, {low.y, high.y, 2}, {low.z, high.z, 2});
}

void add_plane_tiles(const ViewFrame& frame, const ViewPicture& plane, std::vector<PlaneTile>& tiles) {
  const render::Camera camera = frame.camera();
  const render::Slice slice(plane.shape.grid, plane.display, plane.request.size);
  const Grid flat = render::squeezed(plane.shape.grid);
  constexpr std::array<glm::dvec2, 4> round_a_tile{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  for (int index = 0; index < tiles_per_side * tiles_per_side; ++index) {
    PlaneTile& tile = tiles.emplace_back(PlaneTile{.texture = plane.texture->name()});
    const glm::ivec2 place(index % tiles_per_side, index / tiles_per_side);
    for (std::size_t corner = 0; corner < round_a_tile.size(); ++corner) {
      const glm::dvec2 part = (glm::dvec2(place) + round_a_tile.at(corner)) / double{tiles_per_side};
      const Vec3 point = flat.origin + flat.edges[0] * part.x + flat.edges[1] * part.y;
      tile.depth += camera.depth(point);
      tile.corners.at(corner) = im(frame.box.min + glm::vec2(camera.pixel(point)) / pixel_ratio());
      tile.texels.at(corner) = im(slice.pixel(point) / glm::dvec2(slice.size));
    }
  }
}

void draw_plane_outline(const ViewFrame& frame, const ViewPicture& plane, const Vec3& shift, float width) {
  const auto tag = static_cast<std::size_t>(*plane.request.image.tag);
  const ImU32 colour =
      tag < render::plane_colors.size() ? colours::of(render::plane_colors.at(tag)) : colours::measure;
  std::vector<ImVec2> corners;
  for (const Vec3& corner :
       render::Plane::of(plane.shape.grid, {}, SlicePlane::xz).outline(plane.shape.grid)) {
    corners.push_back(im(frame.screen(corner + shift)));
  }
  ImGui::GetWindowDrawList()->AddPolyline(corners.data(), static_cast<int>(corners.size()), colour,
                                          ImDrawFlags_Closed, width);
}

}  // namespace

void TagPlanes::add_requests(Workspace& workspace, std::vector<ViewRequest>& requests) {
  for (const int view : workspace.layout().visible()) {
    const ViewState& state = workspace.layout().views.at(view);
    if (!state.all_tags) continue;
    DisplaySettings face_on = state.display;
    fit(face_on);
    face_on.view = View::slice;
    face_on.camera_azimuth = face_on.camera_elevation =
        0;  // So that turning the view draws none of them again.
    for (std::size_t tag = 0; tag < plane_tag_count; ++tag) {
      requests.push_back({{.tag = static_cast<PlaneTag>(tag)}, face_on, glm::ivec2(tag_picture_side)});
    }
    return;
  }
}

std::optional<TagPlanes::Hit> TagPlanes::under_mouse(const ViewFrame& frame,
                                                     const std::vector<const ViewPicture*>& planes) {
  const render::Camera camera = frame.camera();
  const Vec3 ray = camera.ray(frame.pixel(from_im(ImGui::GetMousePos())));
  std::optional<Hit> nearest;
  for (const ViewPicture* plane : planes) {
    const Grid& grid = plane->shape.grid;
    const Vec3 normal = render::towards_positive(render::Plane::of(grid, {}, SlicePlane::xz).normal());
    const Vec3 point =
        camera.eye + ray * (glm::dot(grid.origin - camera.eye, normal) / glm::dot(ray, normal));
    if (render::GridFrame(grid).contains(point) &&
        (!nearest || camera.depth(point) < camera.depth(nearest->point))) {
      nearest = {*plane->request.image.tag, point, normal};
    }
  }
  return nearest;
}

void TagPlanes::draw(Workspace& workspace, int view, const Box& box, ViewMouse& mouse) {
  const std::vector<const ViewPicture*> planes = tagged_planes(workspace);
  if (planes.empty()) return draw_text((box.min + box.max) / 2.F, {0.5F, 0.5F}, "No plane yet", colours::dim);
  ViewPicture scene{.request = {.size = glm::max(glm::ivec2(box.size() * pixel_ratio()), 1)},
                    .display = workspace.layout().views.at(view).display,
                    .shape = {box_round(planes), planes.front()->shape.quantity}};
  scene.display.view = View::mip;
  scene.display.white_level = planes.front()->display.white_level;
  const ViewFrame frame(scene, box.min);

  const render::Pixel at = frame.pixel(from_im(ImGui::GetMousePos()));
  std::optional<Hit> lit =
      workspace.move_plane && ImGui::IsItemHovered() ? under_mouse(frame, planes) : std::nullopt;
  if (ImGui::IsItemClicked(ImGuiMouseButton_Left)) {
    held_ = lit;
    held_in_ = view;
    pressed_at_ = at;
  }
  double shift = 0;
  if (held_ && held_in_ == view) {
    lit = held_;
    shift = frame.camera().drag(held_->point, held_->normal, pressed_at_, at);
    if (!ImGui::IsItemActive()) held_.reset();
    if (!held_ && shift != 0 && workspace.move_plane) workspace.move_plane(lit->tag, shift);
  } else {
    mouse.handle(workspace, view, frame);
  }

  std::vector<PlaneTile> tiles;
  for (const ViewPicture* plane : planes) add_plane_tiles(frame, *plane, tiles);
  std::sort(tiles.begin(), tiles.end(),
            [](const PlaneTile& a, const PlaneTile& b) { return a.depth > b.depth; });
  ImGui::PushClipRect(im(box.min), im(box.max), true);
  for (const auto& [depth, texture, corner, texel] : tiles) {
    ImGui::GetWindowDrawList()->AddImageQuad(texture_id(texture), corner[0], corner[1], corner[2], corner[3],
                                             texel[0], texel[1], texel[2], texel[3]);
  }
  for (const ViewPicture* plane : planes) {
    const bool is_lit = lit && lit->tag == plane->request.image.tag;
    draw_plane_outline(frame, *plane, is_lit ? lit->normal * shift : Vec3(0), stroke() * (is_lit ? 2.5F : 1));
  }
  ImGui::PopClipRect();
  if (!workspace.preferences.rulers) return;
  draw_rulers(frame, box.max.x);
  draw_colour_bar(frame, "");
}

}  // namespace glbeam::ui
