// The files of a live recording: NAME.bp for a block, or NAME.toml and NAME.npy for a stream; and
// NAME-settings.toml.
#pragma once

#include <filesystem>

#include "core/live/ring.hpp"

namespace glbeam::live {

std::string recording_extension(const Setup& setup);

/// Those of the recording that has this name: it, then the one with the frames, and last the settings.
std::vector<std::filesystem::path> recording_files(const std::filesystem::path& file);

/// Throws an InputError unless they can be written. Whoever names `file` does not think of its samples, so
/// those are replaced only together with it.
void check_recording_name(const std::filesystem::path& file);

/// Throws if that fails.
void save_clip(const Clip& clip, const std::filesystem::path& file);

/// Adds a frame to a recording of `count` that `first` began. The file is valid at every moment.
void append_frame(const std::filesystem::path& file, const Setup& first, std::size_t count,
                  std::span<const std::byte> frame);

/// Writes the settings that give `setup`'s images from that recording.
void save_recording_settings(const std::filesystem::path& file, const Setup& setup, const Setup& first);

}  // namespace glbeam::live
