#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/ui/layout.hpp"

namespace glbeam::ui {

/// What the window keeps from one run to the next. Of a layout that is its bars and the kinds of its views.
struct WindowPreferences {
  static constexpr float min_zoom = 0.6F;
  static constexpr float max_zoom = 3;
  static constexpr double min_playback_rate = 0.1;
  static constexpr double max_playback_rate = 10000;

  void remember(const std::vector<std::filesystem::path>& files);

  glm::ivec2 window_size{1280, 840};
  float zoom = 1;
  bool sidebar = true;
  float sidebar_width = 24;  ///< In font heights.
  std::string drawer;        ///< The title of the panel under the views, if any.
  float drawer_height = 16;
  bool rulers = true;
  bool crosshair = true;
  double playback_rate = 30;
  Layout flat_layout;
  Layout volume_layout = Layout::for_volumes();
  std::vector<std::vector<std::filesystem::path>> recent;  ///< Newest first; each is one source.
};

/// preferences.json in the user's configuration folder.
class PreferencesFile {
 public:
  PreferencesFile();

  /// The defaults if the file is missing, corrupt or from a later release.
  WindowPreferences read();
  /// Does nothing if they have not changed, or if the file is from a later release. Throws if it cannot
  /// write.
  void write(const WindowPreferences& preferences);

 private:
  std::optional<std::filesystem::path> path_;
  std::string written_;
};

}  // namespace glbeam::ui
