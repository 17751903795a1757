#include "app/ui/window.hpp"

#include <algorithm>

#include "app/ui/banners.hpp"
#include "app/ui/desktop.hpp"
#include "app/ui/import_form.hpp"
#include "app/ui/menu_bar.hpp"
#include "app/ui/sidebar.hpp"
#include "app/ui/status_bar.hpp"
#include "app/ui/theme.hpp"
#include "app/ui/views/view_grid.hpp"
#include "core/model/error.hpp"
#include "core/viewer/source_loader.hpp"

namespace glbeam::ui {
namespace {

constexpr ImGuiWindowFlags fixed_area = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

/// Draws `contents` in `box`, with a margin. It scrolls unless it is `fixed_area`.
void draw_area(const char* id, const Box& box, ImGuiWindowFlags flags,
               const std::function<void()>& contents) {
  ImGui::SetCursorScreenPos(im(box.min));
  ImGui::PushStyleColor(ImGuiCol_Border, IM_COL32_BLACK_TRANS);  // A child has a margin only with a border.
  const bool visible = ImGui::BeginChild(id, im(glm::max(box.size(), 1.F)), 1, flags);
  ImGui::PopStyleColor();
  if (visible) contents();
  ImGui::EndChild();
}

/// Cuts a strip off the bottom of `box`.
Box cut_bottom(Box& box, float height) {
  const Box strip{{box.min.x, box.max.y - std::round(height)}, box.max};
  box.max.y = strip.min.y;
  return strip;
}

/// In a window of its own, which lies over the panel's.
void draw_waiting(const Box& panel) {
  ImGui::SetNextWindowPos(im((panel.min + panel.max) / 2.F), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::Begin("waiting", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs |
                   ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_AlwaysAutoResize);
  text("Computing…", colours::warning);
  ImGui::End();
}

class MainWindow {
 public:
  explicit MainWindow(Workspace& workspace) : workspace_(workspace) {}

  void draw(const UserInput& input) {
    obey(input);
    import_.update(workspace_);
    const bool has_views = !import_.is_open() || import_.previews(workspace_.status);
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::Begin("glbeam", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_MenuBar |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | fixed_area);
    ImGui::PopStyleVar();
    Box rest{from_im(ImGui::GetCursorScreenPos()), from_im(ImGui::GetIO().DisplaySize)};
    draw_menu_bar(workspace_, actions_);
    const float bar = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
    draw_area("status", cut_bottom(rest, bar), fixed_area, [&] { draw_status_bar(workspace_, panels_); });
    ImGui::GetWindowDrawList()->AddLine({0, rest.max.y}, im(rest.max), colours::rule);
    draw_sidebar(rest);
    if (has_views) {
      draw_drawer(rest);
      if (workspace_.status.image_count > 1)
        draw_area("playback", cut_bottom(rest, bar), fixed_area, [&] { draw_playback_bar(workspace_); });
      views_.draw(workspace_, rest);
    } else if (import_.is_open()) {
      draw_area("obstacle", rest, 0, [&] { import_.draw_obstacle(); });
    }
    ImGui::End();
    if (!import_.explains_error(workspace_)) draw_banners(workspace_, rest);
    if (has_views) draw_warnings(workspace_, rest);
    draw_stage_question(workspace_, rest);
    draw_help(workspace_, actions_);
    if (!ImGui::IsAnyMouseDown()) workspace_.record_step(ImGui::GetIO().MouseWheel != 0);
  }

 private:
  void obey(const UserInput& input) {
    if (!input.keys.empty() || ImGui::IsMouseClicked(ImGuiMouseButton_Left)) workspace_.message = {};
    if (!input.dropped.empty()) take_dropped(input.dropped);
    if (ImGui::GetIO().WantTextInput) return;
    for (const std::string& key : input.keys) {
      for (const Action& action : actions_) {
        if (action.key == key) workspace_.attempt([&] { action.run(workspace_); });
      }
    }
  }

  void take_dropped(std::vector<std::filesystem::path> files) {
    const auto is_stage = [](const std::filesystem::path& file) { return file.extension() == ".meta"; };
    if (!std::ranges::any_of(files, is_stage)) return workspace_.open({.files = std::move(files)});
    // A stage's GLSL file may have been picked up with it.
    std::erase_if(files, std::not_fn(is_stage));
    workspace_.add_stages(files);
  }

  void draw_sidebar(Box& rest) {
    WindowPreferences& preferences = workspace_.preferences;
    if (!preferences.sidebar && !import_.is_open()) return;
    const float edge =
        std::round(std::min(em(std::max(preferences.sidebar_width, 18.F)), rest.size().x * 0.6F));
    draw_area("sidebar", {rest.min, {edge, rest.max.y}}, 0,
              [&] { import_.is_open() ? import_.draw(workspace_) : sidebar_.draw(workspace_, panels_); });
    rest.min.x = edge + splitter_width();
    if (const auto mouse = splitter("sidebar edge", {{edge, rest.min.y}, {rest.min.x, rest.max.y}})) {
      preferences.sidebar_width = mouse->x / em();
    }
  }

  void draw_drawer(Box& rest) {
    WindowPreferences& preferences = workspace_.preferences;
    const std::string title =
        import_.is_open() && preferences.drawer.empty() ? "Channel data" : preferences.drawer;
    const auto panel = std::find_if(panels_.begin(), panels_.end(), [&](const Panel& each) {
      return each.place == Panel::Place::drawer && each.title == title && each.applies(workspace_);
    });
    if (panel == panels_.end()) return;
    const Box drawer =
        cut_bottom(rest, std::min(std::max(em(preferences.drawer_height), em(8)), rest.size().y * 0.7F));
    draw_area(panel->title.c_str(), drawer, 0, [&] { panel->draw(workspace_); });
    // During playback a panel always waits for the next frame.
    const bool waits = workspace_.drawer_waits || workspace_.status.progress;
    if (waits && !workspace_.viewer.playback().playing) draw_waiting(drawer);
    ImGui::GetWindowDrawList()->AddLine(im(drawer.min), im(rest.max), colours::rule);
    if (const auto mouse = splitter("drawer edge", cut_bottom(rest, splitter_width()))) {
      preferences.drawer_height = (drawer.max.y - mouse->y) / em();
    }
  }

  Workspace& workspace_;
  std::vector<Panel> panels_ = make_panels();
  std::vector<Action> actions_ = make_actions(panels_);
  Sidebar sidebar_;
  ImportForm import_;
  ViewGrid views_;
};

void show(Desktop& desktop, Workspace& workspace, PreferencesFile& stored) {
  // A software renderer draws the window with the cores that also beamform.
  const std::chrono::duration<double> frame_interval(workspace.viewer.device().limits.software ? 1.0 / 30
                                                                                               : 1.0 / 120);
  MainWindow window(workspace);
  while (!desktop.closing() && !workspace.quit) {
    desktop.wait(frame_interval);
    if (workspace.server != nullptr && workspace.server->status().ended) return;
    workspace.begin_frame();
    const ViewerStatus& status = workspace.status;
    if (!status.source && workspace.server == nullptr && !status.open_error.empty() && !status.unknown)
      throw InputError("{}", status.open_error);
    window.draw(desktop.begin_frame(workspace.preferences.zoom));
    desktop.end_frame();
    if (status.source) desktop.set_title(source_name(status.spec) + " - glbeam");
    if (!ImGui::IsAnyMouseDown()) workspace.attempt([&] { stored.write(workspace.preferences); });
  }
}

}  // namespace

void run_window(const WindowOptions& options) {
  PreferencesFile stored;
  WindowPreferences preferences = stored.read();
  Desktop desktop(preferences.window_size);
  const auto gpu_options = [&](std::size_t context) {
    return GpuOptions{[&desktop, context](const auto& work) { desktop.with_shared_context(context, work); },
                      options.folders, options.gpu_memory};
  };
  Viewer viewer({gpu_options(0), Desktop::wake});
  Workspace workspace(viewer, std::move(preferences));
  workspace.adopt(options.settings.display);
  workspace.from_file = options.from_file;
  std::optional<GlThread> server_thread;
  std::optional<live::Server> server;
  if (std::optional<live::ServerOptions> serving = options.server) {
    serving->on_change = Desktop::wake;
    serving->on_frame = [&](LiveFrames frames) { viewer.show_live(std::move(frames)); };
    viewer.set_settings(options.settings);
    workspace.server = &server.emplace(server_thread.emplace(gpu_options(1)), *serving);
    workspace.move_plane = [&](PlaneTag tag, double metres) {
      server->controls().move_plane(static_cast<BeamformerViewPlaneTag>(tag), metres);
    };
  } else {
    workspace.open(options.source, options.settings);
  }
  show(desktop, workspace, stored);

  workspace.preferences.window_size = desktop.size();
  workspace.attempt([&] { stored.write(workspace.preferences); });
  // The viewer may yet have to wait for a file that is opening.
  desktop.hide();
}

}  // namespace glbeam::ui
