// Settings as a TOML file: one key for each setting, in the units of the command line.
#pragma once

#include <filesystem>
#include <string>

#include "core/model/settings.hpp"

namespace glbeam::io {

/// What the file leaves out keeps its default. Throws an InputError that names the file, the line and the
/// key.
Settings read_settings(const std::filesystem::path& file);

/// Every setting, as it is given: resolve the automatic ones first.
std::string settings_toml(const Settings& settings);

/// The file appears whole or not at all.
void write_settings(const std::filesystem::path& file, const Settings& settings);

}  // namespace glbeam::io
