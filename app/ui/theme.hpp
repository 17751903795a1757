#pragma once

#include <imgui.h>

#include "core/render/colors.hpp"

namespace glbeam::ui {

namespace colours {
inline constexpr ImU32 text = IM_COL32(226, 229, 234, 255);
inline constexpr ImU32 label = IM_COL32(178, 185, 196, 255);
inline constexpr ImU32 dim = IM_COL32(132, 140, 153, 255);
inline constexpr ImU32 automatic = IM_COL32(156, 178, 204, 255);
inline constexpr ImU32 rule = IM_COL32(58, 63, 73, 255);
inline constexpr ImU32 panel = IM_COL32(29, 32, 38, 255);
inline constexpr ImU32 canvas =
    IM_COL32(render::background.red, render::background.green, render::background.blue, 255);
inline constexpr ImU32 tag = IM_COL32(0, 0, 0, 170);
inline constexpr ImU32 accent = IM_COL32(74, 158, 235, 255);
inline constexpr ImU32 measure = IM_COL32(255, 214, 82, 255);
inline constexpr ImU32 target = IM_COL32(92, 225, 230, 255);
inline constexpr ImU32 surface = IM_COL32(255, 150, 80, 255);
inline constexpr ImU32 warning = IM_COL32(240, 184, 90, 255);
inline constexpr ImU32 warning_ground = IM_COL32(66, 48, 14, 255);
inline constexpr ImU32 error = IM_COL32(255, 190, 184, 255);
inline constexpr ImU32 error_ground = IM_COL32(92, 28, 28, 255);

constexpr ImU32 of(render::Color colour) { return IM_COL32(colour.red, colour.green, colour.blue, 255); }
constexpr ImU32 faded(ImU32 colour, ImU32 alpha) {
  return (colour & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}
}  // namespace colours

/// Sets the font, the sizes and the colours. `pixel_ratio` is how many pixels a unit of the window has.
void apply_theme(float scale, float pixel_ratio);

}  // namespace glbeam::ui
