// glbeam's folders in the user's home, by the XDG rules or in AppData. They may not exist yet; without a home
// there are none.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace glbeam::os {

std::optional<std::filesystem::path> cache_folder();
std::optional<std::filesystem::path> config_folder();

/// Where the user and the system keep fonts.
std::vector<std::filesystem::path> font_folders();

}  // namespace glbeam::os
