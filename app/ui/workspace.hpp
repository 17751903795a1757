#pragma once

#include <functional>
#include <future>
#include <set>
#include <string>

#include "app/ui/file_dialog.hpp"
#include "app/ui/history.hpp"
#include "app/ui/preferences.hpp"
#include "core/render/marks.hpp"
#include "core/viewer/viewer.hpp"

namespace glbeam::live {
class Server;
}

namespace glbeam::ui {

/// What the left mouse button does in a slice.
enum class Tool { navigate, distance, circles, rectangles };

using render::Marks;

/// All that the panels share.
class Workspace {
 public:
  Workspace(Viewer& the_viewer, WindowPreferences stored);

  /// Takes the viewer's news. Call it before the panels.
  void begin_frame();
  /// Makes what has changed since the last call a step to undo.
  void record_step(bool by_wheel);
  /// -1 undoes a step, and 1 redoes it.
  void move_in_history(int steps);

  [[nodiscard]] Layout& layout() {
    return status.volume ? preferences.volume_layout : preferences.flat_layout;
  }
  [[nodiscard]] ViewState& active_view() { return layout().views.at(layout().active); }
  /// Null until a view has something to show.
  [[nodiscard]] const ViewPicture* picture(int view);
  [[nodiscard]] const ViewPicture* active_picture() { return picture(layout().active); }
  /// The view to compare the active one with: a frozen one, or a live one if the active one is frozen.
  [[nodiscard]] std::optional<int> compared_view();

  /// With the active view's display settings.
  [[nodiscard]] Settings settings();
  /// The same with the automatic choices of the latest picture filled in.
  [[nodiscard]] Settings resolved_settings();
  void set_settings(const Settings& settings);
  /// By its name and as users type it. A value that is refused is reported.
  void set(std::string_view name, std::string_view text);
  /// The one that the next image will have.
  [[nodiscard]] Medium medium();
  void set_medium(std::optional<Medium> medium);

  /// With the stages, and otherwise default settings: those of one recording seldom suit another.
  void open(const SourceSpec& spec);
  void open(const SourceSpec& spec, const Settings& settings);
  /// Gives a function that opens the present source again, with its settings, views, marks and frame.
  [[nodiscard]] std::function<void()> bookmark();
  /// One that is there already is read again. What is refused is reported.
  void add_stages(const std::vector<std::filesystem::path>& files);
  /// If it lists stages that are not running, the user is asked first, unless they are `confirmed`.
  void load_settings(const std::filesystem::path& file, bool confirmed = false);
  /// Display settings from the command line or a file.
  void adopt(DisplaySettings display);

  void tell(std::string words) { message = {std::move(words), false}; }
  void show_error(std::string words) { message = {std::move(words), true}; }
  /// Runs `action`, and complains of what it throws.
  void attempt(const std::function<void()>& action);
  /// Tells a job's result when it comes, or complains of its failure.
  void tell_when_done(std::future<std::string> result) { results_.push_back(std::move(result)); }

  struct Message {
    std::string words;
    bool is_error = false;
  };

  Viewer& viewer;
  live::Server* server = nullptr;  ///< Under `glbeam serve`.
  ViewerStatus status;
  WindowPreferences preferences;
  FileDialog dialog;
  Message message;
  SourceSpec last_opened;      ///< Whether or not that worked.
  BeamformSettings from_file;  ///< What the latest settings file said.
  struct Unconfirmed {
    std::filesystem::path settings_file;
    std::vector<std::filesystem::path> stages;
  };
  std::optional<Unconfirmed> unconfirmed;
  std::set<std::string> dismissed_warnings;
  Tool tool = Tool::navigate;
  Marks marks;
  // The panels set these three anew in each frame.
  int targets_wanted = 0;
  int histogram_bins_wanted = 0;
  bool drawer_waits = false;
  /// If set, planes can be dragged in the view of all tags. It gets how far, along the normal that points
  /// most nearly along +x, +y or +z.
  std::function<void(PlaneTag tag, double metres)> move_plane;
  bool show_surfaces = true;
  bool show_map = false;
  bool show_help = false;
  bool starts_search = false;
  bool quit = false;

 private:
  History history_;
  std::function<void()> after_opening_;
  std::vector<std::future<std::string>> results_;
  std::optional<DisplaySettings> to_adopt_;  ///< Waits for an image, which decides the layout.
  bool has_shown_a_source_ = false;
};

template <class Result>
bool is_ready(const std::future<Result>& future) {
  return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace glbeam::ui
