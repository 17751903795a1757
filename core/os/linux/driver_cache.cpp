#include "core/os/driver_cache.hpp"

#include <fcntl.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace glbeam::os {
namespace {

constexpr off_t driver_cache_room = 2 << 20;  // The mapped file has 1.3 MB.

std::filesystem::path driver_cache_root() {
  for (const char* variable : {"MESA_SHADER_CACHE_DIR", "XDG_CACHE_HOME"}) {
    if (const char* folder = std::getenv(variable)) return folder;
  }
  const passwd* user = getpwuid(getuid());
  return user != nullptr ? std::filesystem::path(user->pw_dir) / ".cache" : "";
}

}  // namespace

std::string driver_cache_folder() {
  std::filesystem::path folder = driver_cache_root();
  std::error_code ignored;
  while (folder.has_relative_path() && !std::filesystem::exists(folder, ignored))
    folder = folder.parent_path();
  return folder.empty() ? "." : folder.string();
}

bool disk_is_full(const char* folder) {
  std::array<char, PATH_MAX> name{};
  std::snprintf(name.data(), name.size(), "%s/.glbeam-XXXXXX", folder);
  const int file = mkstemp(name.data());
  int error = errno;
  if (file >= 0) {
    unlink(name.data());
    error = posix_fallocate(file, 0, driver_cache_room);
    if (close(file) != 0) error = errno;
  }
  return error == ENOSPC || error == EDQUOT;
}

void avoid_full_driver_cache() {
  if (disk_is_full(driver_cache_folder().c_str())) setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
}

}  // namespace glbeam::os
