// The formats that glbeam writes. To add one, write its file in this folder and give it a row in formats.cpp.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/io/write/channel_data.hpp"
#include "core/io/write/image_writer.hpp"

namespace glbeam::io {

struct ImageFormat {
  std::string_view extension;
  std::string_view description;
  /// Null for a picture or a movie, which is rendered.
  std::unique_ptr<ImageWriter> (*create)(PendingFile& file, const ImageSeries& series);
  bool is_movie = false;

  [[nodiscard]] bool is_picture() const { return create == nullptr; }
};

struct ChannelFormat {
  std::string_view extension;
  std::string_view description;
  /// Throws an InputError if the format cannot describe the acquisition.
  void (*write)(PendingFile& file, const ChannelData& data);
};

std::span<const ImageFormat> image_formats();
std::span<const ChannelFormat> channel_formats();

std::string lower_extension(const std::filesystem::path& file);

// By extension, in any case. They throw an InputError that lists the known ones.
const ImageFormat& image_format_of(const std::filesystem::path& file);
const ChannelFormat& channel_format_of(const std::filesystem::path& file);

/// Such as ".png, .npy".
template <class Format>
std::string extensions_of(std::span<const Format> formats) {
  std::string text;
  for (const Format& format : formats) text.append(text.empty() ? "" : ", ").append(format.extension);
  return text;
}

}  // namespace glbeam::io
