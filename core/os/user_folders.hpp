// glbeam's folders in the user's home, by the XDG rules or in AppData. They may not exist yet; without a home
// there are none.
#pragma once

#include <filesystem>
#include <optional>

namespace glbeam::os {

std::optional<std::filesystem::path> cache_folder();
std::optional<std::filesystem::path> config_folder();

}  // namespace glbeam::os
