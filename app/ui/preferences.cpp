#include "app/ui/preferences.hpp"

#include <algorithm>
#include <fstream>
#include <glm/common.hpp>
#include <nlohmann/json.hpp>

#include "core/io/write/pending_file.hpp"
#include "core/os/user_folders.hpp"
#include "core/settings/settings_text.hpp"

namespace glbeam::ui {
namespace {

using Json = nlohmann::json;

constexpr int preferences_format = 1;
constexpr std::size_t recent_sources = 10;

Json layout_json(const Layout& layout) {
  Json views = Json::array();
  for (const ViewState& view : layout.views) {
    views.push_back({{"view", name_of(view.display.view)}, {"slice", name_of(view.display.slice)}});
  }
  // A frozen image does not outlast the window, so neither does a view that was added for it.
  int count = layout.count;
  const auto needs_frozen = [](const ImageChoice& image) { return image.frozen || image.difference; };
  while (count > 1 && needs_frozen(layout.views.at(count - 1).image)) --count;
  return {{"count", count}, {"split", {layout.split.x, layout.split.y}}, {"views", views}};
}

Layout layout_from(const Json& json) {
  Layout layout;
  layout.count = std::clamp(json.at("count").get<int>(), 1, max_views);
  layout.split = glm::clamp(
      glm::vec2(json.at("split").at(0).get<float>(), json.at("split").at(1).get<float>()), 0.1F, 0.9F);
  for (std::size_t i = 0; i < layout.views.size(); ++i) {
    Settings settings;
    for (const char* key : {"view", "slice"})
      set_setting(settings, key, json.at("views").at(i).at(key).get<std::string>());
    layout.views.at(i).display = settings.display;
  }
  return layout;
}

Json preferences_json(const WindowPreferences& p) {
  return {{"format_version", preferences_format},
          {"window_size", {p.window_size.x, p.window_size.y}},
          {"zoom", p.zoom},
          {"sidebar", p.sidebar},
          {"sidebar_width", p.sidebar_width},
          {"drawer", p.drawer},
          {"drawer_height", p.drawer_height},
          {"rulers", p.rulers},
          {"crosshair", p.crosshair},
          {"playback_rate", p.playback_rate},
          {"flat_layout", layout_json(p.flat_layout)},
          {"volume_layout", layout_json(p.volume_layout)},
          {"recent", p.recent}};
}

/// Keys that are missing keep their defaults, so that later releases can add some.
WindowPreferences preferences_from(const Json& stored) {
  Json json = preferences_json({});
  json.update(stored);
  using P = WindowPreferences;
  const Json& size = json.at("window_size");
  return {.window_size = glm::clamp(glm::ivec2(size.at(0).get<int>(), size.at(1).get<int>()), 400, 8192),
          .zoom = std::clamp(json.at("zoom").get<float>(), P::min_zoom, P::max_zoom),
          .sidebar = json.at("sidebar"),
          .sidebar_width = json.at("sidebar_width"),
          .drawer = json.at("drawer"),
          .drawer_height = json.at("drawer_height"),
          .rulers = json.at("rulers"),
          .crosshair = json.at("crosshair"),
          .playback_rate =
              std::clamp(json.at("playback_rate").get<double>(), P::min_playback_rate, P::max_playback_rate),
          .flat_layout = layout_from(json.at("flat_layout")),
          .volume_layout = layout_from(json.at("volume_layout")),
          .recent = json.at("recent")};
}

}  // namespace

void WindowPreferences::remember(const std::vector<std::filesystem::path>& files) {
  std::vector<std::filesystem::path> absolute;
  absolute.reserve(files.size());
  for (const auto& file : files) absolute.push_back(std::filesystem::absolute(file).lexically_normal());
  std::erase(recent, absolute);
  recent.insert(recent.begin(), absolute);
  recent.resize(std::min(recent.size(), recent_sources));
}

PreferencesFile::PreferencesFile() {
  if (const auto folder = os::config_folder()) path_ = *folder / "preferences.json";
}

WindowPreferences PreferencesFile::read() {
  if (!path_) return {};
  try {
    const Json json = Json::parse(std::ifstream(*path_));
    if (json.at("format_version").get<int>() <= preferences_format) return preferences_from(json);
    path_.reset();
    return {};
  } catch (const std::exception&) {
    return {};
  }
}

void PreferencesFile::write(const WindowPreferences& preferences) {
  const std::string text =
      preferences_json(preferences).dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
  if (!path_ || std::exchange(written_, text) == text) return;
  std::filesystem::create_directories(path_->parent_path());
  io::PendingFile file(*path_);
  file.append(text);
  file.commit();
}

}  // namespace glbeam::ui
