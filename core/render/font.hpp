#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace glbeam::render {

/// The TrueType file of DejaVu Sans. It lasts as long as the program.
std::string_view font_bytes();

/// How much of each pixel a line of text covers, rows from the top down.
struct TextMask {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> coverage;
};

/// Of ASCII characters, in a line that is `line_height` pixels high.
TextMask set_text(std::string_view text, double line_height);

}  // namespace glbeam::render
