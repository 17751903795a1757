// From levels to colours. Needs no GL.
#pragma once

#include <array>
#include <cstdint>

#include "core/model/image.hpp"
#include "core/render/ruler.hpp"
#include "generated/display_settings.hpp"

namespace glbeam::render {

/// sRGB.
struct Color {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  std::uint8_t alpha = 255;
  bool operator==(const Color&) const = default;
};

/// Where a view shows no image.
inline constexpr Color background{17, 19, 24};

/// The colours of all but the image.
struct Theme {
  Color background;
  Color rule;
  Color label;
  Color title;
  Color plot;  ///< Behind curves.
  Color graticule;
  std::array<Color, 3> curves;
};

const Theme& theme_of(const DisplaySettings& settings);

/// The outline of each slice, by SlicePlane.
inline constexpr std::array<Color, 3> plane_colors{{{104, 204, 128}, {240, 116, 104}, {100, 164, 250}}};

using Palette = std::array<Color, 256>;

/// From black level to white level, steadily lighter.
const Palette& palette(Colormap map);
/// From fastest away from the probe (cyan, blue) through still to fastest towards it (red, yellow).
const Palette& velocity_palette();

/// Of arrows, from still to fastest. All stand out from grey.
const Palette& speed_palette();

/// In m/s, where there is no flow to choose one from.
inline constexpr double default_velocity_range = 0.1;

Colormap colormap_of(const DisplaySettings& settings, Quantity quantity);
Compression compression_of(const DisplaySettings& settings, Quantity quantity);

/// The legend of a picture, and the vertical axis of a curve.
struct ColorBar {
  /// Echo and power levels are relative to white. Velocity needs `velocity_range` to be resolved.
  ColorBar(const DisplaySettings& settings, Quantity quantity);

  Ruler ruler;       ///< From the top down.
  Palette colors{};  ///< From the top down, gamma included.
};

}  // namespace glbeam::render
