#include <fmt/core.h>

#include "app/ui/export.hpp"
#include "app/ui/panels.hpp"
#include "app/ui/searches.hpp"
#include "app/ui/settings_form.hpp"
#include "app/ui/theme.hpp"
#include "app/ui/widgets.hpp"
#include "core/io/medium_file.hpp"
#include "core/settings/medium_text.hpp"

namespace glbeam::ui {
namespace {

float half_row() { return (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2; }

bool edit_speeds(Layer& layer, int index) {
  form_label(fmt::format("Layer {}", index), "Its sound speed, and its shear speed or 0.");
  const float width = half_row();
  bool changed = number_box("##speed", layer.sound_speed, "m/s", 100, 20000, width);
  ImGui::SameLine();
  double shear = layer.shear_speed.value_or(0);
  if (number_box("##shear", shear, "m/s", 0, 20000, width)) {
    layer.shear_speed = shear > 0 ? std::optional(shear) : std::nullopt;
    changed = true;
  }
  return changed;
}

bool edit_bottom(Medium& medium, int index) {
  std::optional<Surface>& bottom = medium.layers[index].bottom;
  const bool is_wall = index + 1 == std::ssize(medium.layers);
  if (bottom && !bottom->points.empty()) {
    form_value(is_wall ? "Back wall" : "Bottom", "a curve of " + counted(bottom->points.size(), "point"));
    return false;
  }
  form_label(is_wall ? "Back wall" : "Bottom",
             is_wall ? "Its depth at x = 0, or 0 for none, and its tilt."
                     : "Its depth at x = 0, and its tilt. Deeper surfaces move with it.");
  const double tilt_above = index > 0 ? medium.layers[index - 1].bottom.value().tilt_degrees : 0;
  Surface plane = bottom.value_or(Surface{0, tilt_above});
  double depth = plane.depth * 1e3;
  const float width = half_row();
  bool changed = number_box("##depth", depth, "mm", -1e4, 1e4, width);
  ImGui::SameLine();
  changed = number_box("##tilt", plane.tilt_degrees, "°", -85, 85, width) || changed;
  if (!changed) return false;
  plane.depth = round_to_parts(depth * 1e-3, 1e9);
  if (is_wall) {
    bottom = depth != 0 ? std::optional(plane) : std::nullopt;
  } else {
    move_layers(medium, index, plane);
  }
  return true;
}

// The new surface lies half way down what the last layer has of the image.
void add_layer(Medium& medium, const Workspace& workspace) {
  const BeamformSettings& resolved = workspace.status.resolved.beamform;
  if (medium.layers.empty()) medium = {{{resolved.sound_speed.value_or(1540)}}};
  const Layer last = medium.layers.back();
  const Surface above =
      medium.layers.size() > 1 ? medium.layers[medium.layers.size() - 2].bottom.value() : Surface{};
  const double end = last.bottom ? depth_at(*last.bottom, 0) : resolved.z.value_or(Axis{0, 0.02}).last;
  medium.layers.back().bottom = {
      round_to_parts(std::max((depth_at(above, 0) + end) / 2, depth_at(above, 0) + 1e-3), 1e4),
      above.tilt_degrees};
  medium.layers.push_back(last);
}

void remove_layer(Medium& medium) {
  const std::optional<Surface> wall = medium.layers.back().bottom;
  medium.layers.pop_back();
  if (!medium.layers.empty()) medium.layers.back().bottom = wall;
}

void choose_medium_file(Workspace& workspace) {
  const auto chosen = [&workspace](const FileDialog::Paths& files) {
    workspace.set_medium(io::read_medium(files.front()));
  };
  workspace.attempt([&] {
    workspace.dialog.open("Open a medium", suggested_path(workspace, "-medium.toml"), false, chosen);
  });
}

void edit_medium(Workspace& workspace) {
  Medium medium = workspace.medium();
  bool changed = false;
  if (medium.layers.empty()) form_value("Medium", summarize_medium(medium));
  for (int index = 0; index < std::ssize(medium.layers); ++index) {
    ImGui::PushID(index);
    changed = edit_speeds(medium.layers[index], index) || changed;
    changed = edit_bottom(medium, index) || changed;
    ImGui::PopID();
  }
  if (ImGui::Button("Open…")) choose_medium_file(workspace);
  tooltip("A TOML file with [[medium.layer]] tables or a [medium.map].");
  ImGui::SameLine();
  ImGui::BeginDisabled(medium.map || medium.layers.size() >= max_layers);
  if (ImGui::Button("Add layer")) {
    add_layer(medium, workspace);
    changed = true;
  }
  ImGui::EndDisabled();
  ImGui::SameLine();
  ImGui::BeginDisabled(medium.empty());
  if (ImGui::Button("Remove")) {
    medium.map ? medium.map.reset() : remove_layer(medium);
    changed = true;
  }
  ImGui::EndDisabled();
  tooltip("The last layer, or the map.");
  if (changed) workspace.set_medium(medium);
  if (!workspace.settings().beamform.medium) return;
  ImGui::SameLine();
  if (ImGui::Button("↺")) workspace.set_medium(std::nullopt);
  tooltip("As recorded");
}

class MediumPanel {
 public:
  void draw(Workspace& workspace) {
    for (Search* search : {&surface_, &delays_}) {
      const std::optional<Search::Result> result = search->take(workspace);
      if (!result) continue;
      search->adopt(workspace, *result);
      workspace.tell(result->report.notes.back());  // The search is the last stage that has any.
    }
    edit_medium(workspace);
    const Medium medium = workspace.medium();
    const BeamformSettings settings = workspace.settings().beamform;
    if (medium.map) ImGui::Checkbox("Show the map", &workspace.show_map);
    if (!medium.layers.empty()) ImGui::Checkbox("Show the surfaces", &workspace.show_surfaces);
    SettingsForm form(workspace);
    if (settings.path ||
        (!medium.layers.empty() && (medium.layers.back().shear_speed || medium.layers.back().bottom)))
      form.rows({"path"});
    if (settings.focus_layer || medium.layers.size() > 1)
      form.row("focus_layer", 0, std::max(static_cast<double>(medium.layers.size()) - 1, 1.0));
    if (settings.refract_lens || workspace.status.source->acquisition().lens) form.rows({"refract_lens"});
    // Only an option or a settings file gives these two; once set, they stay so that they can be reset.
    if (settings.find_surface) form.rows({"find_surface"});
    if (settings.estimate_delays) form.rows({"estimate_delays"});
    form.rows({"element_delays"});

    ImGui::BeginDisabled(medium.layers.size() < 2);
    surface_.button(workspace, "Find surface");
    ImGui::EndDisabled();
    tooltip("Moves the first layer's bottom to the strongest flat echo.");
    ImGui::SameLine();
    delays_.button(workspace, "Estimate delays");
    tooltip(
        "A delay for each element, from the first region that you drew, or else what the active view shows.");
    if (medium.empty()) return;
    for (const std::string& note : workspace.status.report.notes) paragraph(note, colours::warning);
  }

 private:
  Search surface_{Search::Kind::surface};
  Search delays_{Search::Kind::element_delays};
};

}  // namespace

Panel medium_panel() {
  return {.title = "Medium",
          .place = Panel::Place::sidebar_folded,
          .draw = [panel = std::make_shared<MediumPanel>()](Workspace& workspace) { panel->draw(workspace); },
          .shown = [](Workspace& workspace) { return workspace.status.source != nullptr; }};
}

}  // namespace glbeam::ui
