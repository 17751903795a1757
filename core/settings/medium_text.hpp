// Media and paths as text. core/io/medium_file.hpp reads a medium back.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "meta/medium.hpp"

namespace glbeam {

/// The letters are in the order of travel, so those of the way back end at the probe.
std::string format_path(const WavePath& path);
std::optional<WavePath> parse_path(std::string_view text);
std::vector<WavePath> all_paths();

/// "none", or a TOML table on one line.
std::string format_medium(const Medium& medium);

/// As [[medium.layer]] or [medium.map] tables, which hold all of a map's numbers.
std::string medium_tables(const Medium& medium);

/// A few words, for people.
std::string summarize_medium(const Medium& medium);

}  // namespace glbeam
