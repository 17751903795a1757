#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace glbeam::render {

/// The TrueType file of DejaVu Sans. It lasts as long as the program.
std::string_view font_bytes();

/// Whether the first font in a TrueType or OpenType file has the character's outline.
bool font_has(std::string_view file, char32_t character);

/// How much of each pixel a line of text covers, rows from the top down.
struct TextMask {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> coverage;
};

/// The font's size and its ascent, in heights of a line.
inline constexpr double font_size_in_lines = 2048.0 / 2384;
inline constexpr double ascent_in_lines = 1901.0 / 2384;

/// In a line that is `line_height` pixels high. A character that the font lacks counts as a square.
int text_width(std::string_view text, double line_height);

/// Throws an InputError for text that would come out wrong: a character that the font lacks, or a script that
/// runs from the right.
TextMask set_text(std::string_view text, double line_height);

}  // namespace glbeam::render
