#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "core/model/source.hpp"
#include "core/settings/settings.hpp"

namespace glbeam::io {

/// A file's reader, with arrays that come one at a time in place of the file's own samples.
class PushedFrames {
 public:
  /// `type` and `axes` are as glbeam.h has them. Throws an InputError if they do not suit the file.
  PushedFrames(const std::filesystem::path& file, std::string_view type, std::string_view axes,
               const Settings& settings);

  [[nodiscard]] const Acquisition& acquisition() const { return acquisition_; }
  [[nodiscard]] std::size_t array_bytes() const { return array_bytes_; }
  /// More than 1 where a sequence repeats within a scanner's buffer.
  [[nodiscard]] std::size_t frames_per_array() const { return frames_per_array_; }

  /// Takes whole arrays, which must stay until the next call.
  void hold(std::span<const std::byte> arrays);
  /// As `Source::read`, of their frames.
  void read(std::size_t frame, std::span<std::byte> destination);

 private:
  class HeldBytes;

  std::shared_ptr<HeldBytes> bytes_;
  std::unique_ptr<Source> source_;
  Acquisition acquisition_;
  std::size_t array_bytes_ = 0;
  std::size_t frames_per_array_ = 1;
  std::span<const std::byte> arrays_;
  std::optional<std::size_t> shown_;
  std::size_t turns_ = 0;
};

}  // namespace glbeam::io
