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

}  // namespace glbeam::os
