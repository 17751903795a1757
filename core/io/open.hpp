#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "core/model/settings.hpp"
#include "core/model/source.hpp"

namespace glbeam::io {

/// Opens a recording, choosing the reader by content; several files form one series. Of the settings it uses
/// `acquisition`, and `sound_speed` and `center_frequency` where the file lacks them. Throws an InputError that
/// names the file.
std::unique_ptr<Source> open_recording(const std::vector<std::filesystem::path>& files, const Settings& settings);

}  // namespace glbeam::io
