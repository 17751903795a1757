#include "core/os/permissions.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <tuple>

namespace glbeam::os {

bool is_write_protected(const std::filesystem::path& file) {
  using std::filesystem::perms;
  return (std::filesystem::status(file).permissions() & perms::owner_write) == perms::none ||
         access(file.c_str(), W_OK) != 0;
}

void copy_permissions(const std::filesystem::path& from, const std::filesystem::path& to) {
  struct stat old {};
  if (stat(from.c_str(), &old) != 0) return;
  if (chown(to.c_str(), old.st_uid, old.st_gid) != 0)
    std::ignore = chown(to.c_str(), static_cast<uid_t>(-1), old.st_gid);
  chmod(to.c_str(), old.st_mode & ACCESSPERMS);
}

}  // namespace glbeam::os
