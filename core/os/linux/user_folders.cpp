#include "core/os/user_folders.hpp"

#include <cstdlib>

namespace glbeam::os {
namespace {

std::optional<std::filesystem::path> xdg_folder(const char* variable, const char* within_home) {
  const char* folder = std::getenv(variable);
  if (folder != nullptr && std::filesystem::path(folder).is_absolute())
    return std::filesystem::path(folder) / "glbeam";
  const char* home = std::getenv("HOME");
  if (home == nullptr || *home == '\0') return std::nullopt;
  return std::filesystem::path(home) / within_home / "glbeam";
}

}  // namespace

std::optional<std::filesystem::path> cache_folder() { return xdg_folder("XDG_CACHE_HOME", ".cache"); }
std::optional<std::filesystem::path> config_folder() { return xdg_folder("XDG_CONFIG_HOME", ".config"); }

std::vector<std::filesystem::path> font_folders() {
  std::vector<std::filesystem::path> folders{"/usr/share/fonts", "/usr/local/share/fonts"};
  if (const auto own = xdg_folder("XDG_DATA_HOME", ".local/share"))
    folders.insert(folders.begin(), own->parent_path() / "fonts");
  return folders;
}

}  // namespace glbeam::os
