#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "core/live/recording_files.hpp"

namespace glbeam::live {

struct RecordingStatus {
  bool on = false;
  std::size_t frames = 0;
  std::size_t bytes = 0;
  std::vector<std::filesystem::path> files;
  std::string error;  ///< Why it stopped by itself.
};

/// Writes frames to recordings as they arrive, with the latest settings. A file is valid after every frame,
/// so that it outlasts a crash. Any thread may call it.
class Recorder {
 public:
  /// Frames of another block or meaning than the first go to NAME-2 and so on; those replace no file.
  /// Throws an InputError if `file` cannot be written.
  void start(const std::filesystem::path& file);
  void stop();
  [[nodiscard]] RecordingStatus status() const;

  /// Does nothing unless it is on. A fault stops it.
  void add(const std::shared_ptr<const Setup>& setup, std::span<const std::byte> frame, int block = 0);

 private:
  struct Series {
    std::filesystem::path file;
    std::shared_ptr<const Setup> first;   ///< Of the header.
    std::shared_ptr<const Setup> latest;  ///< Of the settings file.
    std::size_t frames = 0;
  };

  [[nodiscard]] std::filesystem::path next_file(const Setup& setup) const;
  std::filesystem::path write(const std::shared_ptr<const Setup>& setup, std::span<const std::byte> frame,
                              int block);

  std::mutex writing_;  ///< Guards the next two, and is held for as long as the disk takes.
  std::filesystem::path first_file_;
  std::map<std::pair<int, std::vector<std::byte>>, Series> series_;  ///< By block and meaning.
  mutable std::mutex reporting_;
  RecordingStatus status_;
};

}  // namespace glbeam::live
