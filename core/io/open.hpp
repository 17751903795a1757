#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/model/error.hpp"
#include "core/model/source.hpp"
#include "core/settings/settings.hpp"

namespace glbeam::io {

/// A file that can be read, but that no reader knows, or that lacks what its reader needs.
/// `survey` has more to say about it.
class UnknownFormat : public InputError {
 public:
  UnknownFormat(const std::filesystem::path& file, const std::string& cause);

  [[nodiscard]] const std::filesystem::path& file() const { return *file_; }

 private:
  std::shared_ptr<const std::filesystem::path> file_;  // Shared, so that copying an exception cannot throw.
};

/// Opens a recording, choosing the reader by content; several files form one series, and files that follow a
/// TOML description hold its samples. Of the settings it uses `acquisition`, and `sound_speed` and
/// `center_frequency` where the file lacks them. Throws an InputError that names the file.
std::unique_ptr<Source> open_recording(const std::vector<std::filesystem::path>& files,
                                       const Settings& settings);

/// The same for a description that is no file yet, and the files with its samples.
std::unique_ptr<Source> open_unsaved(const std::string& description,
                                     const std::vector<std::filesystem::path>& files,
                                     const Settings& settings);

/// The arrays in a file, as TOML comments, and then a description to start from.
std::string survey(const std::filesystem::path& file);

}  // namespace glbeam::io
