#include "app/ui/widgets.hpp"

#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <map>
#include <utility>

#include "app/ui/fonts.hpp"
#include "app/ui/theme.hpp"

namespace glbeam::ui {
namespace {

glm::vec2 text_size(std::string_view words) {
  return from_im(ImGui::CalcTextSize(words.data(), words.data() + words.size()));
}

/// About four digits, to fit a box.
std::string short_number(double value) {
  if (std::abs(value) >= 1e4) return fmt::format("{:.0f}", value);
  if (std::abs(value) >= 1e3) return fmt::format("{:.5g}", value);
  return fmt::format("{:.4g}", round_to_parts(value, 1e3));
}

/// Restarts when the mouse moves.
bool mouse_has_rested() {
  static glm::vec2 position;
  static double since = 0;
  if (std::exchange(position, from_im(ImGui::GetMousePos())) != position) since = ImGui::GetTime();
  return ImGui::GetTime() - since >= tooltip_delay;
}

}  // namespace

void text(std::string_view words) {
  want_glyphs(words);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
}

void text(std::string_view words, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  text(words);
  ImGui::PopStyleColor();
}

void paragraph(std::string_view words, ImU32 colour) {
  ImGui::PushTextWrapPos();
  text(words, colour);
  ImGui::PopTextWrapPos();
}

void draw_text(glm::vec2 at, glm::vec2 anchor, std::string_view words, ImU32 colour) {
  want_glyphs(words);
  ImGui::GetWindowDrawList()->AddText(im(glm::floor(at - anchor * text_size(words))), colour, words.data(),
                                      words.data() + words.size());
}

void draw_tag(glm::vec2 at, glm::vec2 anchor, std::string_view words, ImU32 colour) {
  const glm::vec2 padding(em(0.3F), em(0.12F));
  const glm::vec2 size = text_size(words) + 2.F * padding;
  const glm::vec2 corner = glm::floor(at - anchor * size);
  ImGui::GetWindowDrawList()->AddRectFilled(im(corner), im(corner + size), colours::tag, em(0.2F));
  draw_text(corner + padding, {0, 0}, words, colour);
}

void tooltip(std::string_view words) {
  if (words.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) return;
  if (!mouse_has_rested() || ImGui::IsAnyItemActive()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(em(26));
  text(words, colours::text);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool selectable_text(std::string_view words, bool selected) {
  const glm::vec2 at = from_im(ImGui::GetCursorScreenPos());
  ImGui::PushID(std::string(words).c_str());
  const bool clicked = ImGui::Selectable("##row", selected);
  ImGui::PopID();
  draw_text(at, {0, 0}, words, ImGui::GetColorU32(ImGuiCol_Text));
  ImGui::SameLine(0, 0);
  ImGui::Dummy(im(text_size(words)));
  return clicked;
}

bool toggle_button(const char* label, bool on, std::string_view help) {
  ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetColorU32(on ? ImGuiCol_ButtonActive : ImGuiCol_Button));
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                        ImGui::GetColorU32(on ? ImGuiCol_ButtonActive : ImGuiCol_ButtonHovered));
  const bool clicked = ImGui::Button(label);
  ImGui::PopStyleColor(2);
  tooltip(help);
  return clicked;
}

bool fold(const char* heading) {
  ImGui::PushStyleColor(ImGuiCol_Text, colours::dim);
  const bool open =
      ImGui::TreeNodeEx(heading, ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth);
  ImGui::PopStyleColor();
  return open;
}

void form_label(std::string_view label, std::string_view help) {
  const float column = ImGui::GetCursorPosX() + em(8.2F);
  ImGui::AlignTextToFramePadding();
  ImGui::PushTextWrapPos(column - em(0.2F));
  text(label, colours::label);
  ImGui::PopTextWrapPos();
  tooltip(help);
  ImGui::SameLine();
  ImGui::SetCursorPosX(column);
}

void form_value(std::string_view label, std::string_view value) {
  const float column = ImGui::GetCursorPosX() + em(8.2F);
  text(label, colours::label);
  ImGui::SameLine();
  ImGui::SetCursorPosX(column);
  paragraph(value, colours::text);
}

std::optional<std::string> text_box(const char* id, const std::string& shown, float width, const char* hint) {
  // Dear ImGui gives the text back only while the box is active.
  static std::map<ImGuiID, std::string> drafts;
  want_glyphs(shown);
  std::string words = shown;
  ImGui::SetNextItemWidth(width);
  if (ImGui::InputTextWithHint(id, hint, &words, ImGuiInputTextFlags_AutoSelectAll) ||
      ImGui::IsItemActive()) {
    drafts[ImGui::GetID(id)] = words;
  }
  if (!ImGui::IsItemDeactivated()) return std::nullopt;
  const auto draft = drafts.extract(ImGui::GetID(id));
  if (draft.empty() || draft.mapped() == shown || !ImGui::IsItemDeactivatedAfterEdit()) return std::nullopt;
  return draft.mapped();
}

bool number_box(const char* id, double& value, std::string_view unit, double min, double max, float width) {
  const std::string suffix = fmt::format("{}{}", unit.empty() || unit == "°" ? "" : " ", unit);
  const auto typed = text_box(id, short_number(value) + suffix, width);
  if (!typed) return false;
  char* end = nullptr;
  const double number = std::strtod(typed->c_str(), &end);
  const std::string_view rest = end;
  if (end == typed->c_str() || !std::isfinite(number) || !(rest.empty() || rest == unit || rest == suffix)) {
    return false;
  }
  value = std::clamp(number, min, max);
  return true;
}

bool choice(const char* id, std::size_t& chosen, std::span<const std::string_view> names, float width,
            std::string_view none) {
  ImGui::SetNextItemWidth(width);
  const std::string shown(chosen < names.size() ? names[chosen] : none);
  want_glyphs(shown);
  if (!ImGui::BeginCombo(id, shown.c_str(), ImGuiComboFlags_HeightLarge)) return false;
  bool changed = false;
  ImGui::PushStyleColor(ImGuiCol_Text, colours::text);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!selectable_text(names[i], i == chosen)) continue;
    chosen = i;
    changed = true;
  }
  ImGui::PopStyleColor();
  ImGui::EndCombo();
  return changed;
}

std::optional<glm::vec2> splitter(const char* id, const Box& bar) {
  ImGui::SetCursorScreenPos(im(bar.min));
  ImGui::InvisibleButton(id, im(glm::max(bar.size(), 1.F)));
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(bar.size().x < bar.size().y ? ImGuiMouseCursor_ResizeEW
                                                      : ImGuiMouseCursor_ResizeNS);
    ImGui::GetWindowDrawList()->AddRectFilled(im(bar.min), im(bar.max), colours::accent);
  }
  return ImGui::IsItemActive() ? std::optional(from_im(ImGui::GetMousePos())) : std::nullopt;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string bytes_text(std::size_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  const double kibibytes = static_cast<double>(bytes) / 1024;
  return kibibytes < 1024 ? fmt::format("{:.1f} KiB", kibibytes)
                          : fmt::format("{:.1f} MiB", kibibytes / 1024);
}

}  // namespace glbeam::ui
