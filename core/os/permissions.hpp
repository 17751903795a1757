#pragma once

#include <filesystem>

namespace glbeam::os {

/// Also for root, who could write it all the same.
bool is_write_protected(const std::filesystem::path& file);

/// Gives `to` the owner, group and mode of `from`, as far as the file system and our rights allow.
void copy_permissions(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace glbeam::os
