// The `medium` setting, whose text may name files.
#pragma once

#include <filesystem>

#include "core/settings/settings_text.hpp"

namespace glbeam::io {

/// The [medium] table of a TOML file. Other keys are refused, unless it `has_others`, as a description and a
/// settings file do, which a version shows.
Medium read_medium(const std::filesystem::path& file, bool has_others = false);

/// As `set_setting`, which cannot read a medium: from a file's name, or a TOML table on one line.
/// Files are looked for from `folder`.
void set_any_setting(Settings& settings, std::string_view name, std::string_view text,
                     Units units = Units::typed, const std::filesystem::path& folder = {});

}  // namespace glbeam::io
