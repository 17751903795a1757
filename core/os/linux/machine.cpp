#include "core/os/machine.hpp"

#include <sys/utsname.h>

#include <filesystem>
#include <fstream>

namespace glbeam::os {

std::string machine_identity() {
  utsname host{};
  uname(&host);
  std::string machine;
  std::ifstream("/etc/machine-id") >> machine;
  std::error_code ignored;
  return host.nodename + machine + std::filesystem::read_symlink("/proc/self/ns/pid", ignored).string();
}

}  // namespace glbeam::os
