// The window's font, and installed ones for the characters of users' text that it lacks.
#pragma once

#include <imgui.h>

#include <string_view>
#include <vector>

namespace glbeam::ui {

/// Call it with text that is shown.
void want_glyphs(std::string_view text);

/// Finds fonts for what has been wanted since the last call. True if `font_sources` has changed.
bool find_wanted_glyphs();

/// The first is the font, and the others are merged into it.
std::vector<ImFontConfig> font_sources();

}  // namespace glbeam::ui
