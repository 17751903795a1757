#include "core/io/write/png.hpp"

#include <stb_image_write.h>

#include <cmath>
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

std::string png_bytes(int width, int height, std::span<const std::byte> rgba, std::optional<double> dpi,
                      const std::map<std::string, std::string>& texts) {
  std::string encoded;
  const auto keep = [](void* text, void* data, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(keep, &encoded, width, height, 4, rgba.data(), 4 * width) == 0)
    throw std::bad_alloc();
  const auto add_chunk = [&](const std::string& chunk) {
    constexpr std::size_t after_header = 33;
    encoded.insert(after_header, big_endian(chunk.size() - 4) + chunk +
                                     big_endian(continued_crc(0, std::as_bytes(std::span(chunk)))));
  };
  for (const auto& [keyword, value] : texts) add_chunk("tEXt" + keyword + '\0' + value);
  if (dpi) {
    const std::string per_metre = big_endian(std::lround(*dpi / 0.0254));
    add_chunk("pHYs" + per_metre + per_metre + '\1');
  }
  return encoded;
}

}  // namespace glbeam::io
