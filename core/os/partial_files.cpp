#include "core/os/partial_files.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <csignal>
#include <fstream>
#include <random>

namespace glbeam::os {
namespace {

constexpr std::string_view partial_suffix = ".partial";

// The same for all processes that see each other's numbers.
std::string partial_prefix() {
  utsname host{};
  uname(&host);
  std::string machine;
  std::ifstream("/etc/machine-id") >> machine;
  std::error_code ignored;
  const std::string processes = std::filesystem::read_symlink("/proc/self/ns/pid", ignored).string();
  return fmt::format(".glbeam-{:016x}-", std::hash<std::string>()(host.nodename + machine + processes));
}

}  // namespace

std::filesystem::path new_partial_name() {
  return fmt::format("{}{}-{:08x}{}", partial_prefix(), getpid(), std::random_device()(), partial_suffix);
}

void remove_stale_partials(const std::filesystem::path& folder) {
  const std::string prefix = partial_prefix();
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (!name.starts_with(prefix) || !name.ends_with(partial_suffix)) continue;
    pid_t process = 0;
    std::from_chars(name.data() + prefix.size(), name.data() + name.size(), process);
    if (process > 0 && kill(process, 0) != 0 && errno == ESRCH) std::filesystem::remove(entry->path(), error);
  }
}

}  // namespace glbeam::os
