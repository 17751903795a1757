#include "core/render/font.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include "core/model/characters.hpp"
#include "core/model/error.hpp"

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

namespace glbeam {
std::map<std::string, std::string_view> embedded_fonts();
}  // namespace glbeam

namespace glbeam::render {

namespace {

struct ScaledFont {
  explicit ScaledFont(double line_height) {
    stbtt_InitFont(&info, reinterpret_cast<const unsigned char*>(font_bytes().data()), 0);
    scale = stbtt_ScaleForPixelHeight(&info, static_cast<float>(line_height));
  }

  [[nodiscard]] int scaled(int units) const {
    return static_cast<int>(std::lround(static_cast<float>(units) * scale));
  }
  /// 0 if there is none.
  [[nodiscard]] int glyph(char32_t character) const {
    return stbtt_FindGlyphIndex(&info, static_cast<int>(character));
  }
  [[nodiscard]] int advance(char32_t character) const {
    int units = 2048;
    if (glyph(character) != 0) stbtt_GetGlyphHMetrics(&info, glyph(character), &units, nullptr);
    return scaled(units);
  }

  stbtt_fontinfo info{};
  float scale = 1;
};

bool runs_from_the_right(char32_t character) {
  return (character >= 0x590 && character < 0x900) || (character >= 0xFB1D && character < 0xFE00) ||
         (character >= 0xFE70 && character < 0xFF00);
}

}  // namespace

std::string_view font_bytes() { return embedded_fonts().at("sans"); }

bool font_has(std::string_view file, char32_t character) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
  const int offset = file.size() < 1024 ? -1 : stbtt_GetFontOffsetForIndex(bytes, 0);
  stbtt_fontinfo info{};
  return offset >= 0 && stbtt_InitFont(&info, bytes, offset) != 0 &&
         stbtt_FindGlyphIndex(&info, static_cast<int>(character)) != 0;
}

int text_width(std::string_view text, double line_height) {
  const ScaledFont font(line_height);
  const std::u32string characters = characters_of(text).value();
  int width = 0;
  for (const char32_t character : characters) width += font.advance(character);
  return width;
}

TextMask set_text(std::string_view text, double line_height) {
  const ScaledFont font(line_height);
  const std::u32string characters = characters_of(text).value();
  for (const char32_t character : characters) {
    if (font.glyph(character) == 0 || runs_from_the_right(character)) {
      throw InputError("the pictures' font cannot set U+{:04X} in '{}'; an .svg figure takes any text",
                       static_cast<unsigned>(character), text);
    }
  }
  int ascent = 0;
  stbtt_GetFontVMetrics(&font.info, &ascent, nullptr, nullptr);

  TextMask mask{.width = text_width(text, line_height), .height = static_cast<int>(std::ceil(line_height))};
  mask.coverage.resize(static_cast<std::size_t>(mask.width) * mask.height);

  int pen = 0;
  for (const char32_t character : characters) {
    int width = 0;
    int height = 0;
    int left = 0;
    int top = 0;
    unsigned char* glyph = stbtt_GetGlyphBitmap(&font.info, font.scale, font.scale, font.glyph(character),
                                                &width, &height, &left, &top);
    for (int pixel = 0; pixel < width * height; ++pixel) {
      const int x = pen + left + pixel % width;
      const int y = font.scaled(ascent) + top + pixel / width;
      if (x < 0 || y < 0 || x >= mask.width || y >= mask.height) continue;
      std::uint8_t& coverage = mask.coverage[y * mask.width + x];
      coverage = std::max(coverage, glyph[pixel]);
    }
    stbtt_FreeBitmap(glyph, nullptr);
    pen += font.advance(character);
  }
  return mask;
}

}  // namespace glbeam::render
