#include "app/ui/theme.hpp"

#include <cmath>
#include <utility>

#include "app/ui/fonts.hpp"
#include "app/ui/imgui_version.hpp"

namespace glbeam::ui {
namespace {

constexpr float font_height = 15;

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
  use_font(font_sources(), std::round(font_height * scale), pixel_ratio);
}

}  // namespace glbeam::ui
