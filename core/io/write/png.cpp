#include "core/io/write/png.hpp"

#include <stb_image_write.h>

#include <new>
#include <string>

#include "core/io/container/bytes.hpp"

namespace glbeam::io {
namespace {

std::string big_endian(std::size_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
          static_cast<char>(number)};
}

}  // namespace

void write_png(PendingFile& file, int width, int height, std::span<const std::uint8_t> rgba,
               const std::map<std::string, std::string>& texts) {
  std::string encoded;
  const auto keep = [](void* text, void* data, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(keep, &encoded, width, height, 4, rgba.data(), 4 * width) == 0)
    throw std::bad_alloc();
  constexpr std::size_t after_header = 33;
  for (const auto& [keyword, value] : texts) {
    const std::string chunk = "tEXt" + keyword + '\0' + value;
    encoded.insert(after_header, big_endian(chunk.size() - 4) + chunk +
                                     big_endian(continued_crc(0, std::as_bytes(std::span(chunk)))));
  }
  file.append(encoded);
}

}  // namespace glbeam::io
