#include "app/ui/actions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "app/ui/export.hpp"

namespace glbeam::ui {
namespace {

void open_by_dialog(Workspace& workspace) {
  workspace.dialog.open("Open a recording", suggested_path(workspace, "").remove_filename(), true,
                        [&workspace](const FileDialog::Paths& files) { workspace.open({.files = files}); });
}

void add_stage_by_dialog(Workspace& workspace) {
  workspace.dialog.open("Add a stage: its .meta file", std::filesystem::current_path() / "", true,
                        [&workspace](const FileDialog::Paths& files) { workspace.add_stages(files); });
}

void step_transmits(Workspace& workspace, int steps) {
  const std::vector<int> counts = transmit_counts(workspace);
  if (counts.empty()) return;
  const int now = workspace.settings().beamform.transmits.value_or(
      workspace.status.resolved.beamform.transmits.value_or(counts.back()));
  const auto place = std::lower_bound(counts.begin(), counts.end(), now) - counts.begin();
  workspace.set("transmits",
                std::to_string(counts[std::clamp<std::ptrdiff_t>(place + steps, 0, std::ssize(counts) - 1)]));
}

void toggle_decoding(Workspace& workspace) {
  if (!workspace.status.source) return;
  const Decode recorded = workspace.status.source->acquisition().code;
  Settings settings = workspace.settings();
  const Decode on = recorded == Decode::none ? Decode::hadamard : recorded;
  const Decode other = settings.beamform.decode.value_or(recorded) == Decode::none ? on : Decode::none;
  settings.beamform.decode = other == recorded ? std::nullopt : std::optional(other);
  workspace.set_settings(settings);
}

void level_again(Workspace& workspace) {
  DisplaySettings& display = workspace.active_view().display;
  display.white_level = display.velocity_range = display.flow_level = std::nullopt;
  workspace.viewer.refresh_levels();
}

void scale_text(Workspace& workspace, float factor) {
  float& zoom = workspace.preferences.zoom;
  zoom = std::clamp(zoom * factor, WindowPreferences::min_zoom, WindowPreferences::max_zoom);
}

Action preference_switch(const char* label, const char* key, bool WindowPreferences::*member) {
  return {"View", label, key, [member](Workspace& w) { w.preferences.*member = !(w.preferences.*member); },
          [member](Workspace& w) { return w.preferences.*member; }};
}

Action tool_choice(const char* label, const char* key, Tool tool) {
  return {"Tools", label, key, [tool](Workspace& w) { choose_tool(w, tool); },
          [tool](Workspace& w) { return w.tool == tool; }};
}

Action comparison(const char* label, const char* key, void (Layout::*change)()) {
  return {"Image", label, key, [change](Workspace& w) {
            if (!w.status.frozen_image) return w.show_error("Freeze a copy first (F)");
            (w.layout().*change)();
          }};
}

Action view_count(const char* label, int count) {
  return {"View", label, std::to_string(count), [count](Workspace& w) { w.layout().set_count(count); },
          [count](Workspace& w) { return w.layout().count == count; }};
}

}  // namespace

std::vector<Action> make_actions(const std::vector<Panel>& panels) {
  using W = Workspace;
  std::vector<Action> actions{
      {"File", "Open…", "Ctrl+O", open_by_dialog},
      {"File", "Add a stage…", "Ctrl+G", add_stage_by_dialog},
      {"File"},
      {"File", "Export the view…", "Ctrl+E", export_view},
      {"File", "Copy its capture command", "Ctrl+C", copy_capture_command},
      {"File"},
      {"File", "Save settings…", "Ctrl+S", save_settings},
      {"File", "Load settings…", "Ctrl+L", load_settings},
      {"File"},
      {"File", "Quit", "Ctrl+Q", [](W& w) { w.quit = true; }},

      {"Edit", "Undo", "Ctrl+Z", [](W& w) { w.move_in_history(-1); }},
      {"Edit", "Redo", "Ctrl+Shift+Z", [](W& w) { w.move_in_history(1); }},
      {"Edit", "Find a setting", "Ctrl+F", [](W& w) { w.starts_search = w.preferences.sidebar = true; }},

      {"Image", "Play or pause", "Space", [](W& w) { w.viewer.play(!w.viewer.playback().playing); }},
      {"Image", "Next frame", "Right", [](W& w) { step_image(w, 1); }},
      {"Image", "Previous frame", "Left", [](W& w) { step_image(w, -1); }},
      {"Image", "First frame", "Home", [](W& w) { w.viewer.seek(0); }},
      {"Image"},
      {"Image", "More transmits", "]", [](W& w) { step_transmits(w, 1); }},
      {"Image", "Fewer transmits", "[", [](W& w) { step_transmits(w, -1); }},
      {"Image", "Decoding on or off", "D", toggle_decoding},
      {"Image", "White level from this frame", "A", level_again},
      {"Image"},
      {"Image", "Freeze a copy to compare", "F", freeze_active_view},
      comparison("Flip between the two", "V", &Layout::flip),
      comparison("Their difference", "E", &Layout::toggle_difference),

      view_count("One view", 1),
      view_count("Two views", 2),
      view_count("Three views", 3),
      view_count("Four views", 4),
      {"View", "Only the active view", "Z", [](W& w) { w.layout().maximised = !w.layout().maximised; },
       [](W& w) { return w.layout().maximised; }},
      {"View", "Fit the image", "0", [](W& w) { fit(w.active_view().display); }},
      {"View"},
      preference_switch("Rulers and colour bar", "U", &WindowPreferences::rulers),
      preference_switch("Crosshair", "X", &WindowPreferences::crosshair),
      preference_switch("Sidebar", "S", &WindowPreferences::sidebar),
      {"View"},
      {"View", "Larger text", "+", [](W& w) { scale_text(w, 1.1F); }},
      {"View", "Smaller text", "-", [](W& w) { scale_text(w, 1 / 1.1F); }},

      tool_choice("Navigate", "Esc", Tool::navigate),
      tool_choice("Distance and profile", "L", Tool::distance),
      tool_choice("Circular regions", "R", Tool::circles),
      tool_choice("Rectangular regions", "B", Tool::rectangles),
      {"Tools", "Copy the measurements", "Ctrl+Shift+C", copy_measurements},
      {"Tools", "Clear the measurements", "Delete", [](W& w) { w.marks = {}; }},
      {"Tools"},
  };
  for (const Panel& panel : panels) {
    if (panel.place != Panel::Place::drawer) continue;
    actions.push_back({"Tools", panel.title, panel.key,
                       [title = panel.title](W& w) { toggle_drawer(w, title); },
                       [title = panel.title](W& w) { return w.preferences.drawer == title; }});
  }
  actions.push_back({"Help", "Mouse and keys", "F1", [](W& w) { w.show_help = !w.show_help; }});
  return actions;
}

std::vector<int> transmit_counts(const Workspace& workspace) {
  const SourceSpec& spec = workspace.status.spec;
  for (const simulate::DemoInfo& demo : simulate::demos()) {
    if (spec.is_demo() && spec.demo_name() == demo.name) return demo.transmit_counts;
  }
  std::vector<int> counts(workspace.status.transmits_available);
  std::iota(counts.begin(), counts.end(), 1);
  return counts;
}

void step_image(Workspace& workspace, int steps) {
  const std::size_t count = workspace.status.image_count;
  if (count > 0)
    workspace.viewer.seek((std::min(workspace.viewer.playback().index, count - 1) + count + steps) % count);
}

void choose_tool(Workspace& workspace, Tool tool) {
  workspace.tool = tool;
  workspace.show_help = false;
  if (tool == Tool::distance) workspace.tell("Drag a line. Measure (M) plots the profile along it.");
  if (tool == Tool::circles) workspace.tell("Drag from a centre for a mean, and again for contrast.");
  if (tool == Tool::rectangles) workspace.tell("Drag from a corner for a mean, and again for contrast.");
}

void toggle_drawer(Workspace& workspace, const std::string& title) {
  std::string& drawer = workspace.preferences.drawer;
  drawer = drawer == title ? "" : title;
}

void freeze_active_view(Workspace& workspace) {
  if (workspace.active_view().image.difference) return workspace.show_error("A difference cannot be frozen");
  if (workspace.active_view().image.frozen) {
    const auto live = workspace.compared_view();
    if (!live) return workspace.show_error("No view shows a live image to freeze");
    workspace.layout().active = *live;
  }
  workspace.viewer.freeze(workspace.active_view().image);
  workspace.layout().show_frozen_twin();
}

}  // namespace glbeam::ui
