// The `.bp` files of the Zemp lab's row-column scanners, versions 1 to 4.
#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "core/model/source.hpp"
#include "core/settings/settings.hpp"

namespace glbeam::io {

class Samples;

bool is_bp(std::span<const std::byte> first_bytes);
bool is_bp(const std::filesystem::path& path);

/// `settings.source.acquisition` picks one of the file's "frames". The source's frames are that one's
/// ensembles, followed by those of any further side files.
std::unique_ptr<Source> open_bp(const std::filesystem::path& path, const Settings& settings);

/// With other samples in place of its own: all stored channels, and either their events or the events back to
/// back along the samples.
std::unique_ptr<Source> open_bp_parameters(const std::filesystem::path& path, const Samples& samples,
                                           const Settings& settings, const Medium& medium);

}  // namespace glbeam::io
