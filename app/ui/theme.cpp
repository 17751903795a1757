#include "app/ui/theme.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "app/ui/imgui_version.hpp"
#include "core/render/font.hpp"

namespace glbeam::ui {
namespace {

constexpr float font_height = 15;

ImFontConfig embedded_font() {
  // Latin, Greek, Cyrillic, punctuation, arrows, mathematics and shapes, as pairs of first and last.
  static constexpr std::array<ImWchar, 13> glyphs{0x20,   0x24F,  0x370,  0x4FF,  0x2010, 0x2030, 0x2190,
                                                  0x21BB, 0x2212, 0x2265, 0x25A0, 0x25CF, 0};
  ImFontConfig config;
  config.FontData =
      const_cast<char*>(render::font_bytes().data());  // Only read, since it is not the atlas's own.
  config.FontDataSize = static_cast<int>(render::font_bytes().size());
  config.FontDataOwnedByAtlas = false;
  config.GlyphRanges = glyphs.data();
  config.OversampleH = 2;
  return config;
}

void set_colours(ImGuiStyle& style) {
  constexpr ImU32 field = IM_COL32(44, 48, 57, 255);
  constexpr ImU32 hovered = IM_COL32(60, 67, 80, 255);
  constexpr ImU32 lit = IM_COL32(44, 98, 152, 255);
  constexpr ImU32 raised = IM_COL32(37, 41, 49, 255);
  for (const auto& [part, colour] :
       std::initializer_list<std::pair<ImGuiCol, ImU32>>{{ImGuiCol_Text, colours::text},
                                                         {ImGuiCol_TextDisabled, colours::dim},
                                                         {ImGuiCol_WindowBg, colours::panel},
                                                         {ImGuiCol_PopupBg, raised},
                                                         {ImGuiCol_MenuBarBg, raised},
                                                         {ImGuiCol_TitleBg, field},
                                                         {ImGuiCol_TitleBgActive, field},
                                                         {ImGuiCol_Border, colours::rule},
                                                         {ImGuiCol_Separator, colours::rule},
                                                         {ImGuiCol_FrameBg, field},
                                                         {ImGuiCol_FrameBgHovered, hovered},
                                                         {ImGuiCol_FrameBgActive, hovered},
                                                         {ImGuiCol_Button, field},
                                                         {ImGuiCol_ButtonHovered, hovered},
                                                         {ImGuiCol_ButtonActive, lit},
                                                         {ImGuiCol_Header, IM_COL32(48, 54, 66, 255)},
                                                         {ImGuiCol_HeaderHovered, hovered},
                                                         {ImGuiCol_HeaderActive, lit},
                                                         {ImGuiCol_CheckMark, colours::accent},
                                                         {ImGuiCol_SliderGrab, colours::accent},
                                                         {ImGuiCol_SliderGrabActive, colours::text},
                                                         {ImGuiCol_PlotHistogram, lit},
                                                         {ImGuiCol_ScrollbarBg, 0},
                                                         {ImGuiCol_ScrollbarGrab, hovered},
                                                         {ImGuiCol_TableHeaderBg, field}}) {
    style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
  }
}

}  // namespace

void apply_theme(float scale, float pixel_ratio) {
  ImGuiStyle style;
  set_colours(style);
  style.WindowPadding = {8, 6};
  style.FramePadding = {6, 3};
  style.ItemSpacing = {5, 5};
  style.IndentSpacing = 0;
  style.ScrollbarSize = 10;
  style.GrabMinSize = 8;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 3;
  style.WindowBorderSize = 0;
  style.ScaleAllSizes(scale);
  ImGui::GetStyle() = style;
  use_font(embedded_font(), std::round(font_height * scale), pixel_ratio);
}

}  // namespace glbeam::ui
