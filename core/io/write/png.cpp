#include "core/io/write/png.hpp"

#include <stb_image_write.h>

#include <new>
#include <string>

namespace glbeam::io {

void write_png(PendingFile& file, int width, int height, std::span<const std::uint8_t> rgba) {
  std::string encoded;
  const auto keep = [](void* text, void* data, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(keep, &encoded, width, height, 4, rgba.data(), 4 * width) == 0)
    throw std::bad_alloc();
  file.append(encoded);
}

}  // namespace glbeam::io
