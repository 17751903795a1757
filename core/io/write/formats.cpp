#include "core/io/write/formats.hpp"

#include <array>
#include <cctype>

#include "core/io/bp/writer.hpp"
#include "core/model/error.hpp"

namespace glbeam::io {
namespace {

template <class Format>
const Format& format_by_extension(std::span<const Format> formats, const std::filesystem::path& file) {
  for (const Format& format : formats) {
    if (format.extension == lower_extension(file)) return format;
  }
  throw InputError("cannot write {}: its name must end in one of {}", file.string(), extensions_of(formats));
}

void write_bp_channel_data(PendingFile& file, const ChannelData& data) {
  if (!data.row_column) {
    throw InputError("cannot write {}: .bp cannot describe this probe or its transmits; write .uff",
                     file.target().string());
  }
  write_bp(file, *data.row_column, data.source, data.first_frame, data.frames);
}

}  // namespace

std::string lower_extension(const std::filesystem::path& file) {
  std::string extension = file.extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

std::span<const ImageFormat> image_formats() {
  static constexpr std::array<ImageFormat, 8> formats{{
      {".png", "PNG picture", nullptr},
      {".svg", "SVG figure", nullptr},
      {".mp4", "H.264 movie", nullptr, true},
      {".gif", "animated GIF", nullptr, true},
      {".npy", "NumPy array", npy_image_writer},
      {".mat", "MATLAB file with axes", mat_image_writer},
      {".uff", "USTB beamformed data", uff_image_writer},
      {".nrrd", "NRRD for 3D Slicer and ParaView", nrrd_image_writer},
  }};
  return formats;
}

std::span<const ChannelFormat> channel_formats() {
  static constexpr std::array<ChannelFormat, 2> formats{{
      {".bp", "row-column scanner file, version 2", write_bp_channel_data},
      {".uff", "USTB channel data", write_uff_channel_data},
  }};
  return formats;
}

const ImageFormat& image_format_of(const std::filesystem::path& file) {
  return format_by_extension(image_formats(), file);
}

const ChannelFormat& channel_format_of(const std::filesystem::path& file) {
  return format_by_extension(channel_formats(), file);
}

}  // namespace glbeam::io
