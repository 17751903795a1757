#include "core/render/font.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

namespace glbeam {
std::map<std::string, std::string_view> embedded_fonts();
}  // namespace glbeam

namespace glbeam::render {

std::string_view font_bytes() { return embedded_fonts().at("sans"); }

TextMask set_text(std::string_view text, double line_height) {
  stbtt_fontinfo font{};
  stbtt_InitFont(&font, reinterpret_cast<const unsigned char*>(font_bytes().data()), 0);
  const float scale = stbtt_ScaleForPixelHeight(&font, static_cast<float>(line_height));
  const auto scaled = [&](int units) {
    return static_cast<int>(std::lround(static_cast<float>(units) * scale));
  };
  const auto advance = [&](char character) {
    int units = 0;
    stbtt_GetCodepointHMetrics(&font, character, &units, nullptr);
    return scaled(units);
  };
  int ascent = 0;
  stbtt_GetFontVMetrics(&font, &ascent, nullptr, nullptr);

  TextMask mask{.height = static_cast<int>(std::ceil(line_height))};
  for (const char character : text) mask.width += advance(character);
  mask.coverage.resize(static_cast<std::size_t>(mask.width) * mask.height);

  int pen = 0;
  for (const char character : text) {
    int width = 0;
    int height = 0;
    int left = 0;
    int top = 0;
    unsigned char* glyph =
        stbtt_GetCodepointBitmap(&font, scale, scale, character, &width, &height, &left, &top);
    for (int pixel = 0; pixel < width * height; ++pixel) {
      const int x = pen + left + pixel % width;
      const int y = scaled(ascent) + top + pixel / width;
      if (x < 0 || y < 0 || x >= mask.width || y >= mask.height) continue;
      std::uint8_t& coverage = mask.coverage[y * mask.width + x];
      coverage = std::max(coverage, glyph[pixel]);
    }
    stbtt_FreeBitmap(glyph, nullptr);
    pen += advance(character);
  }
  return mask;
}

}  // namespace glbeam::render
