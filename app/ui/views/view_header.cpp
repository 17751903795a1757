#include "app/ui/views/view_header.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/ui/theme.hpp"
#include "app/ui/views/differences.hpp"
#include "app/ui/widgets.hpp"
#include "core/render/view_geometry.hpp"

namespace glbeam::ui {
namespace {

constexpr std::size_t slice_kinds = 3;

/// The three slices, then the other members of View.
bool choose_volume_view(DisplaySettings& display) {
  static constexpr std::array<std::string_view, 6> names{"XZ slice", "YZ slice", "XY slice",
                                                         "Planes",   "Maximum",  "Volume"};
  const bool slice = display.view == View::slice;
  std::size_t kind = slice ? static_cast<std::size_t>(display.slice)
                           : slice_kinds - 1 + static_cast<std::size_t>(display.view);
  ImGui::PushStyleColor(ImGuiCol_Text, slice ? colours::of(render::plane_colors.at(kind)) : colours::text);
  const bool changed = choice("##kind", kind, names, em(6.8F));
  ImGui::PopStyleColor();
  tooltip("A slice, the three planes in 3-D, a maximum-intensity projection or the ray-cast volume");
  if (!changed) return false;
  display.view = kind < slice_kinds ? View::slice : static_cast<View>(kind + 1 - slice_kinds);
  if (kind < slice_kinds) display.slice = static_cast<SlicePlane>(kind);
  return true;
}

bool choose_flat_view(DisplaySettings& display) {
  static constexpr std::array<std::string_view, 2> names{"Image", "In 3-D"};
  std::size_t kind = display.view == View::slice ? 0 : 1;
  if (!choice("##kind", kind, names, em(5.8F))) return false;
  display.view = kind == 0 ? View::slice : View::planes;
  return true;
}

/// Live, frozen, each PlaneTag, all of those, and the difference.
bool choose_image(ViewState& state, bool tagged) {
  std::vector<std::string_view> names{"Live", "Frozen"};
  if (tagged) names.insert(names.end(), {"Tag XZ", "Tag YZ", "Tag XY", "Tag other", "All tags"});
  names.emplace_back("Difference");
  ImageChoice& image = state.image;
  std::size_t kind = image.frozen ? 1 : image.tag ? 2 + static_cast<std::size_t>(*image.tag) : 0;
  if (state.all_tags) kind = 2 + plane_tag_count;
  if (image.difference) kind = names.size() - 1;
  ImGui::PushStyleColor(ImGuiCol_Text, image.frozen ? colours::target : colours::text);
  const bool changed = choice("##image", kind, names, em(tagged || image.difference ? 7 : 5.8F));
  ImGui::PopStyleColor();
  tooltip("Which image this view shows");
  if (!changed) return false;
  state.all_tags = kind == 2 + plane_tag_count;
  image = {.frozen = kind == 1, .difference = kind == names.size() - 1};
  if (kind >= 2 && !state.all_tags && !image.difference) image.tag = static_cast<PlaneTag>(kind - 2);
  return true;
}

/// Such as "×2.0 beamformed · FORCES, 48 events · frame 3", less the parts for which there is no room.
std::string caption_of(const ViewPicture& picture, const std::vector<std::string>& differences,
                       bool with_source) {
  std::string caption;
  const auto add = [&](const std::string& part) {
    const std::string longer = caption + (caption.empty() ? "" : "  ·  ") + part;
    const bool fits = ImGui::CalcTextSize(longer.c_str()).x < ImGui::GetContentRegionAvail().x - em();
    if (fits) caption = longer;
    return fits;
  };
  if (picture.request.image.difference) add("|live − frozen|");
  if (!std::ranges::all_of(differences, add)) return caption + " …";
  if (std::abs(picture.display.zoom - 1) > 1e-6) {
    const bool magnified =
        picture.display.zoom > 1 && !picture.detail &&
        render::projection_of(picture.shape.grid, picture.display) == render::Projection::slice;
    add(fmt::format("×{:.1f}{}", picture.display.zoom,
                    picture.detail ? " beamformed"
                    : magnified    ? " magnified"
                                   : ""));
  }
  if (picture.origin && with_source) {
    const ImageOrigin& origin = *picture.origin;
    const Acquisition& acquisition = origin.source->acquisition();
    add(fmt::format("{}, {}", acquisition.scheme,
                    counted(origin.settings.beamform.transmits.value_or(acquisition.raw.events), "event")));
    if (origin.source->frame_count() > 1) add(fmt::format("frame {}", origin.frames.begin));
    if (origin.event) add(fmt::format("event {}", *origin.event));
  }
  return caption;
}

}  // namespace

void draw_view_header(Workspace& workspace, int view) {
  Layout& layout = workspace.layout();
  ViewState& state = layout.views.at(view);
  const ViewPicture* picture = workspace.picture(view);
  const int dimensions = picture != nullptr ? picture->shape.grid.dimensions() : 0;
  ImGui::PushStyleColor(ImGuiCol_FrameBg, colours::panel);
  ImGui::PushStyleColor(ImGuiCol_Button, colours::panel);
  if (dimensions > 1 && !state.all_tags) {
    if (dimensions == 3 ? choose_volume_view(state.display) : choose_flat_view(state.display)) {
      fit(state.display);
      layout.active = view;
    }
    ImGui::SameLine();
  }
  if (workspace.status.tagged_images || workspace.status.frozen_image) {
    if (choose_image(state, workspace.status.tagged_images)) layout.active = view;
    ImGui::SameLine();
  }
  ImGui::PopStyleColor(2);
  ImGui::AlignTextToFramePadding();
  const bool with_source = view == layout.visible().front() || state.image.frozen;
  if (picture == nullptr || state.all_tags) return text("");
  const std::vector<std::string> differences = differences_of(workspace, *picture);
  text(caption_of(*picture, differences, with_source), differences.empty() ? colours::dim : colours::label);
  tooltip(fmt::format("{}", fmt::join(differences, "\n")));
}

}  // namespace glbeam::ui
