// A TOML description of a recording that does not describe itself; see docs/description.md.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "core/model/source.hpp"
#include "core/settings/settings.hpp"

namespace glbeam::io {

class Samples;

/// Whether a file that starts with these bytes is meant as a description.
bool is_description(const std::filesystem::path& file, std::string_view first_bytes);

/// Nothing unless the file is a description.
std::optional<std::string> description_text(const std::filesystem::path& file);

/// Paths in `text` start from `folder`. `data_file`, if given, replaces the file that it names for the
/// samples.
std::unique_ptr<Source> open_description(
    std::string_view text, const std::filesystem::path& folder, const Settings& settings,
    const std::optional<std::filesystem::path>& data_file = std::nullopt);

/// For samples that are already open. `text` has only the four tables, and names no file.
std::unique_ptr<Source> open_description(std::string_view text, const Samples& samples);

/// What a description's `parameters` does: `file` is any recording or description, whose own samples, if it
/// has any, give way to these.
std::unique_ptr<Source> open_with_parameters(const std::filesystem::path& file, const Samples& samples,
                                             const Settings& settings);

}  // namespace glbeam::io
