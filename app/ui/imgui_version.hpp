// What differs between Dear ImGui 1.86, which Debian 12 has, and current releases.
#pragma once

#include <imgui.h>
#include <imgui_impl_opengl3.h>

#include <cstdint>
#include <vector>

namespace glbeam::ui {

#if IMGUI_VERSION_NUM >= 19140
inline ImTextureID texture_id(unsigned name) { return name; }
#else
inline ImTextureID texture_id(unsigned name) {
  return reinterpret_cast<ImTextureID>(std::uintptr_t{name});  // NOLINT(performance-no-int-to-ptr)
}
#endif

#if IMGUI_VERSION_NUM >= 18700
/// `Input` spreads events over frames itself. Held back again, they would lag behind its shortcuts.
inline void take_events_at_once() { ImGui::GetIO().ConfigInputTrickleEventQueue = false; }
inline void report_mouse_position(ImVec2 at) { ImGui::GetIO().AddMousePosEvent(at.x, at.y); }
inline void report_mouse_button(int button, bool down) { ImGui::GetIO().AddMouseButtonEvent(button, down); }
#else
inline void take_events_at_once() {}
inline void report_mouse_position(ImVec2 at) { ImGui::GetIO().MousePos = at; }
inline void report_mouse_button(int button, bool down) { ImGui::GetIO().MouseDown[button] = down; }
#endif

#if IMGUI_VERSION_NUM >= 18900
/// The backend reports the keys that are down now, not those that were when a queued event came.
inline void report_modifiers(bool control, bool shift) {
  ImGui::GetIO().AddKeyEvent(ImGuiMod_Ctrl, control);
  ImGui::GetIO().AddKeyEvent(ImGuiMod_Shift, shift);
}
#else
inline void report_modifiers(bool /*control*/, bool /*shift*/) {}
#endif

#if IMGUI_VERSION_NUM >= 19200
/// Glyphs are drawn on demand, at the display's density.
inline void use_font(std::vector<ImFontConfig> sources, float size, float /*pixel_ratio*/) {
  ImGuiIO& io = ImGui::GetIO();
  for (std::size_t next = io.Fonts->Sources.Size; next < sources.size(); ++next) {
    sources[next].SizePixels = next == 0 ? size : io.Fonts->Sources[0].SizePixels;
    io.Fonts->AddFont(&sources[next]);
  }
  ImGui::GetStyle().FontSizeBase = size;
}
#else
inline void use_font(std::vector<ImFontConfig> sources, float size, float pixel_ratio) {
  ImGuiIO& io = ImGui::GetIO();
  io.Fonts->Clear();
  for (ImFontConfig& source : sources) {
    source.SizePixels = size * pixel_ratio;
    io.Fonts->AddFont(&source);
  }
  io.FontGlobalScale = 1 / pixel_ratio;
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
}
#endif

}  // namespace glbeam::ui
