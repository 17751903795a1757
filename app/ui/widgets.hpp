// Small widgets. Text that they take is shown as it is: never as a format, and "##" hides nothing.
#pragma once

#include <imgui.h>

#include <cmath>
#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace glbeam::ui {

/// How long the mouse rests before a tooltip shows, in seconds.
inline constexpr double tooltip_delay = 0.5;

inline ImVec2 im(glm::vec2 point) { return {point.x, point.y}; }
inline glm::vec2 from_im(ImVec2 point) { return {point.x, point.y}; }

/// A rectangle on the screen.
struct Box {
  glm::vec2 min{0};
  glm::vec2 max{0};

  [[nodiscard]] glm::vec2 size() const { return max - min; }
  [[nodiscard]] bool contains(glm::vec2 at) const {
    return at.x >= min.x && at.y >= min.y && at.x < max.x && at.y < max.y;
  }
};

/// A length in font heights, which follows the display's scale.
inline float em(float count = 1) { return count * ImGui::GetFontSize(); }

void text(std::string_view words);
void text(std::string_view words, ImU32 colour);
void paragraph(std::string_view words, ImU32 colour);

/// Text in the current window's draw list; `anchor` is the point of its box that lies `at`, from (0, 0) to
/// (1, 1).
void draw_text(glm::vec2 at, glm::vec2 anchor, std::string_view words, ImU32 colour);
/// The same on a dark patch, to be read over an image.
void draw_tag(glm::vec2 at, glm::vec2 anchor, std::string_view words, ImU32 colour);

/// For the widget before.
void tooltip(std::string_view words);

/// A row of a list or a menu.
bool selectable_text(std::string_view words, bool selected = false);

/// A button that stays lit while `on`.
bool toggle_button(const char* label, bool on, std::string_view help);

/// A heading that folds the rows under it away. True while they are shown.
bool fold(const char* heading);

/// Starts a row of a form; the next widget goes beside the label.
void form_label(std::string_view label, std::string_view help = {});
/// A row of a form that only shows a value.
void form_value(std::string_view label, std::string_view value);

/// What the user typed, once they press Enter or leave the box.
std::optional<std::string> text_box(const char* id, const std::string& shown, float width,
                                    const char* hint = "");

/// A typed number. It is clamped to the bounds; what is not a number changes nothing.
bool number_box(const char* id, double& value, std::string_view unit, double min, double max, float width);

/// A drop-down list, which shows `none` if `chosen` is beyond the names.
bool choice(const char* id, std::size_t& chosen, std::span<const std::string_view> names, float width,
            std::string_view none = "default");

inline float splitter_width() { return std::round(em(0.3F)); }

/// An invisible bar that can be dragged. Gives the mouse's position while it is.
std::optional<glm::vec2> splitter(const char* id, const Box& bar);

/// Such as "1 event" and "2 events".
std::string counted(std::size_t count, std::string_view noun);
/// Such as "12.5 MiB".
std::string bytes_text(std::size_t bytes);

}  // namespace glbeam::ui
