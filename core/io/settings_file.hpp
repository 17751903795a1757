// Settings as a TOML file: one key for each setting, in the units of the command line.
#pragma once

#include <filesystem>
#include <string>

#include "core/settings/settings.hpp"

namespace glbeam::io {

/// What the file leaves out keeps its default. Throws an InputError that names the file, the line and the
/// key. A stage is a program, so each that the file lists must be among `named`, which the user gave, and is
/// taken from there by its file's name. The others of those follow.
Settings read_settings(const std::filesystem::path& file,
                       const std::vector<std::filesystem::path>& named = {});

/// The .meta files that it lists.
std::vector<std::filesystem::path> listed_stages(const std::filesystem::path& file);

/// From a file if there is one, with the stages that the user named.
Settings initial_settings(const std::optional<std::filesystem::path>& file,
                          const std::vector<std::filesystem::path>& named);

/// Every setting, as it is given: resolve the automatic ones first.
std::string settings_toml(const Settings& settings, bool in_ascii = false);

/// The file appears whole or not at all.
void write_settings(const std::filesystem::path& file, const Settings& settings);

}  // namespace glbeam::io
