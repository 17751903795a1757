#include "app/ui/views/view_grid.hpp"

#include "app/ui/desktop.hpp"
#include "app/ui/imgui_version.hpp"
#include "app/ui/plot.hpp"
#include "app/ui/theme.hpp"
#include "app/ui/views/view_header.hpp"
#include "app/ui/views/view_overlays.hpp"

namespace glbeam::ui {
namespace {

constexpr double spin_degrees_per_second = 45;

/// Cuts `box` in two along an axis, with a bar between that moves `fraction`.
std::array<Box, 2> split_box(const char* id, const Box& box, int axis, float& fraction) {
  Box bar = box;
  bar.min[axis] = std::round(box.min[axis] + fraction * box.size()[axis] - splitter_width() / 2);
  bar.max[axis] = bar.min[axis] + splitter_width();
  if (const auto mouse = splitter(id, bar)) {
    fraction = glm::clamp(((*mouse)[axis] - box.min[axis]) / box.size()[axis], 0.1F, 0.9F);
  }
  std::array halves{box, box};
  halves[0].max[axis] = bar.min[axis];
  halves[1].min[axis] = bar.max[axis];
  return halves;
}

std::vector<Box> cells_of(Layout& layout, const Box& area) {
  const std::size_t count = layout.visible().size();
  if (count == 1) return {area};
  const auto [left, right] = split_box("columns", area, 0, layout.split.x);
  if (count == 2) return {left, right};
  const auto [top_right, bottom_right] = split_box("right rows", right, 1, layout.split.y);
  if (count == 3) return {left, top_right, bottom_right};
  const auto [top_left, bottom_left] = split_box("left rows", left, 1, layout.split.y);
  return {top_left, top_right, bottom_left, bottom_right};
}

/// The part of `body` that the scales leave.
Box picture_box(Box body, bool rulers, bool colour_bar) {
  if (colour_bar) body.max.x -= colour_bar_margin();
  if (rulers) {
    body.min.x += ruler_margins().x;
    body.max.y -= ruler_margins().y;
  }
  return body;
}

/// While a frozen image is in sight, whether a view's white is that of the other image.
std::string_view white_level_remark(Workspace& workspace, int view) {
  const ViewPicture& own = *workspace.picture(view);
  for (const int each : workspace.layout().visible()) {
    const ViewPicture* other = workspace.picture(each);
    if (other == nullptr || other->request.image.difference ||
        (other->request.image.frozen == own.request.image.frozen && !own.request.image.difference))
      continue;
    const bool same =
        other->shape.quantity == own.shape.quantity && other->display.white_level == own.display.white_level;
    return same && own.request.compares ? "shared" : "own";
  }
  return own.request.compares ? "shared" : "";
}

std::string why_no_picture(const Workspace& workspace, const ViewState& state) {
  if (!workspace.status.activity.empty()) return workspace.status.activity + "…";
  return state.image.difference ? "A difference needs two images of one mode,\nother than velocity, on one "
                                  "grid.\nSet x and z under Region, and freeze again."
                                : "No image yet";
}

void add_measurements(Workspace& workspace, int view, MeasurementRequest& measurements) {
  if (view != workspace.layout().active && view != workspace.compared_view()) return;
  const auto& [distances, regions] = workspace.marks;
  if (!distances.empty() && distances.back()[0] != distances.back()[1]) measurements.line = distances.back();
  if (!regions.empty() && regions.back().has_size()) measurements.regions = regions;
  if (view == workspace.layout().active) measurements.histogram_bins = workspace.histogram_bins_wanted;
  measurements.targets = workspace.targets_wanted;
}

void spin(DisplaySettings& display) {
  const double seconds = std::min(ImGui::GetIO().DeltaTime, 0.1F);
  display.camera_azimuth = std::remainder(display.camera_azimuth + spin_degrees_per_second * seconds, 360.0);
  Desktop::wake();
}

}  // namespace

void ViewGrid::draw(Workspace& workspace, const Box& area) {
  Layout& layout = workspace.layout();
  layout.share(workspace.active_view());
  const std::vector<int> visible = layout.visible();
  const std::vector<Box> cells = cells_of(layout, area);
  std::vector<ViewRequest> requests;
  for (std::size_t i = 0; i < visible.size(); ++i) {
    ImGui::SetCursorScreenPos(im(cells[i].min));
    ImGui::PushID(visible[i]);
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::canvas);
    ImGui::BeginChild("view", im(glm::max(cells[i].size(), 1.F)), 0,
                      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleColor();
    requests.push_back(draw_view(workspace, visible[i], cells[i]));
    if (visible.size() > 1 && visible[i] == layout.active) {
      ImGui::GetWindowDrawList()->AddRect(im(cells[i].min), im(cells[i].max),
                                          colours::faded(colours::accent, 150), 0, 0, stroke());
    }
    ImGui::EndChild();
    ImGui::PopID();
  }
  layout.share(workspace.active_view());
  for (std::size_t i = 0; i < visible.size(); ++i) {
    requests[i].display = layout.views.at(visible[i]).display;
    requests[i].compares = layout.compares(visible[i]);
    add_measurements(workspace, visible[i], requests[i].measurements);
  }
  TagPlanes::add_requests(workspace, requests);
  workspace.viewer.set_views(std::move(requests));
}

ViewRequest ViewGrid::draw_view(Workspace& workspace, int view, const Box& cell) {
  ViewState& state = workspace.layout().views.at(view);
  const float margin = std::round(em(0.25F));
  ImGui::SetCursorScreenPos(im(cell.min + margin));
  draw_view_header(workspace, view);

  const ViewPicture* picture = workspace.picture(view);
  const bool curve = picture != nullptr && picture->shape.grid.dimensions() < 2;
  const bool in_3d = state.all_tags || (state.display.view != View::slice && !curve);
  if (in_3d && state.spinning) spin(state.display);
  const Box body{{cell.min.x, cell.min.y + ImGui::GetFrameHeight() + 2 * margin}, cell.max};
  const bool scales = workspace.preferences.rulers;
  const bool colour_bar = scales && workspace.layout().has_colour_bar(view);
  const Box box = picture_box(body, scales && !in_3d, colour_bar);
  ViewRequest request{.image = state.image, .size = glm::max(glm::ivec2(box.size() * pixel_ratio()), 1)};

  ImGui::SetCursorScreenPos(im(body.min));
  ImGui::InvisibleButton("picture", im(glm::max(body.size(), 1.F)),
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  if (picture == nullptr) {
    if (ImGui::IsItemActivated()) workspace.layout().active = view;
    draw_text((body.min + body.max) / 2.F, {0.5F, 0.5F}, why_no_picture(workspace, state), colours::dim);
    return request;
  }
  if (state.all_tags) {
    tag_planes_.draw(workspace, view, box, mouse_);
    return request;
  }
  const ViewFrame frame(*picture, box.min);
  request.measurements.cursor = mouse_.handle(workspace, view, frame);
  ImGui::PushClipRect(im(box.min), im(box.max), true);
  ImGui::GetWindowDrawList()->AddImage(texture_id(picture->texture->name()), im(frame.box.min),
                                       im(frame.box.max));
  draw_overlays(workspace, frame);
  ImGui::PopClipRect();
  if (scales) draw_rulers(frame, cell.max.x);
  if (colour_bar) draw_colour_bar(frame, white_level_remark(workspace, view));
  return request;
}

}  // namespace glbeam::ui
