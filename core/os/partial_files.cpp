#include "core/os/partial_files.hpp"

#include <fmt/core.h>

#include <charconv>
#include <random>

#include "core/os/machine.hpp"
#include "core/os/process.hpp"

namespace glbeam::os {
namespace {

constexpr std::string_view partial_suffix = ".partial";

std::string partial_prefix() {
  return fmt::format(".glbeam-{:016x}-", std::hash<std::string>()(machine_identity()));
}

}  // namespace

std::filesystem::path new_partial_name() {
  return fmt::format("{}{}-{:08x}{}", partial_prefix(), process_id(), std::random_device()(), partial_suffix);
}

void remove_stale_partials(const std::filesystem::path& folder) {
  const std::string prefix = partial_prefix();
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (!name.starts_with(prefix) || !name.ends_with(partial_suffix)) continue;
    int process = 0;
    std::from_chars(name.data() + prefix.size(), name.data() + name.size(), process);
    if (process > 0 && process_has_ended(process)) std::filesystem::remove(entry->path(), error);
  }
}

}  // namespace glbeam::os
