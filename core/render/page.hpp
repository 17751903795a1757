// A figure's size and lettering on the page.
#pragma once

#include <glm/vec2.hpp>
#include <optional>

#include "core/render/ruler.hpp"
#include "generated/display_settings.hpp"

namespace glbeam::render {

inline constexpr double metres_per_inch = 0.0254;
/// That of a picture with none stated, as in CSS.
inline constexpr double screen_dpi = 96;

/// Nothing for a picture that is meant for a screen.
std::optional<double> stated_dpi(const DisplaySettings& settings);

/// The height of a line of lettering in pixels, unless that is left to suit the picture.
std::optional<double> stated_line_height(const DisplaySettings& settings);

/// Labelled about every `spacing` pixels, or closer if that would leave less than two labels, which is no
/// scale. Those within `corner` pixels of an end do not count.
std::vector<Tick> legible_ticks(const Ruler& ruler, double length, double spacing, double line_height,
                                double corner = 0);

/// With `width` and `height` for the size on the page. Throws an InputError if a side is given in both ways.
DisplaySettings in_pixels(DisplaySettings settings);

/// Throws the InputError for a size that leaves no room within `margins` pixels.
[[noreturn]] void refuse_size(const DisplaySettings& settings, glm::ivec2 margins);

/// Whether anything is asked for that only a figure has.
bool is_for_a_page(const DisplaySettings& settings);

/// For the window's views, which figures' settings do not change.
DisplaySettings on_screen(DisplaySettings settings);

}  // namespace glbeam::render
