#pragma once

#include <string_view>

namespace glbeam::render {

/// The TrueType file of DejaVu Sans. It lasts as long as the program.
std::string_view font_bytes();

}  // namespace glbeam::render
