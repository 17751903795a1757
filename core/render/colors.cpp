// Our own colour maps are paths through the Oklab colour space (B. Ottosson, 2020) whose lightness rises
// evenly, so that equal steps of level look equal. Viridis, magma, inferno and plasma (N. Smith, S. van der
// Walt and E. Firing, 2015) and cividis (J. Nuñez, C. Anderton and R. Renslow, 2018) are series fitted to
// theirs.
#include "core/render/colors.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/ext/vector_uint3_sized.hpp>
#include <glm/trigonometric.hpp>
#include <vector>

namespace glbeam::render {
namespace {

/// Lightness, chroma and hue in degrees.
using Oklch = Vec3;

Vec3 linear_rgb(const Oklch& color) {
  const Vec3 lab(color.x, color.y * std::cos(glm::radians(color.z)),
                 color.y * std::sin(glm::radians(color.z)));
  const Vec3 root(glm::dot(lab, {1, 0.3963377774, 0.2158037573}),
                  glm::dot(lab, {1, -0.1055613458, -0.0638541728}),
                  glm::dot(lab, {1, -0.0894841775, -1.2914855480}));
  const Vec3 cones = root * root * root;
  return {glm::dot(cones, {4.0767416621, -3.3077115913, 0.2309699292}),
          glm::dot(cones, {-1.2684380046, 2.6097574011, -0.3413193965}),
          glm::dot(cones, {-0.0041960863, -0.7034186147, 1.7076147010})};
}

std::uint8_t srgb_byte(double linear) {
  const double encoded = linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
  return static_cast<std::uint8_t>(std::lround(255 * std::clamp(encoded, 0.0, 1.0)));
}

/// Gives up chroma, never lightness, to stay within what a screen shows.
Color displayable(Oklch color) {
  Vec3 rgb = linear_rgb(color);
  while (rgb != glm::clamp(rgb, 0.0, 1.0) && color.y > 1e-4) {
    color.y *= 0.99;
    rgb = linear_rgb(color);
  }
  return {srgb_byte(rgb.x), srgb_byte(rgb.y), srgb_byte(rgb.z)};
}

Color along_path(const std::vector<Oklch>& stops, double fraction) {
  const double at = fraction * static_cast<double>(stops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(at), stops.size() - 2);
  return displayable(glm::mix(stops[stop], stops[stop + 1], at - static_cast<double>(stop)));
}

template <class ColorAt>
Palette tabulate(ColorAt color_at) {
  Palette colors{};
  for (int entry = 0; entry < 256; ++entry) colors[entry] = color_at(entry / 255.0);
  return colors;
}

Palette path_palette(const std::vector<Oklch>& stops) {
  return tabulate([&](double fraction) { return along_path(stops, fraction); });
}

/// A Chebyshev series in sRGB, from 0 to 255.
Palette series_palette(const std::vector<Vec3>& terms) {
  return tabulate([&](double fraction) {
    Vec3 sum(0);
    double order = 0;
    for (const Vec3& term : terms) sum += term * std::cos(order++ * std::acos(2 * fraction - 1));
    const glm::u8vec3 rgb(glm::round(glm::clamp(sum, 0.0, 255.0)));
    return Color{rgb.x, rgb.y, rgb.z};
  });
}

Color gray_at(double fraction) {
  const auto value = static_cast<std::uint8_t>(std::lround(255 * fraction));
  return {value, value, value};
}

}  // namespace

const Palette& palette(Colormap map) {
  static const std::array<Palette, 9> palettes{
      tabulate(gray_at),
      path_palette(
          {{0.08, 0.01, 40}, {0.31, 0.05, 48}, {0.54, 0.09, 58}, {0.77, 0.09, 74}, {0.99, 0.02, 95}}),
      path_palette({{0.08, 0.02, 280},
                    {0.26, 0.11, 300},
                    {0.44, 0.16, 340},
                    {0.62, 0.19, 390},
                    {0.80, 0.16, 430},
                    {0.98, 0.07, 465}}),
      path_palette({{0.08, 0.02, 290},
                    {0.26, 0.09, 272},
                    {0.44, 0.10, 245},
                    {0.62, 0.10, 195},
                    {0.80, 0.16, 148},
                    {0.98, 0.10, 108}}),
      // viridis
      series_palette({{104.2, 132.3, 95.9},
                      {76, 116, -37.4},
                      {65, -14.6, -43.5},
                      {20.4, -1.2, 5.5},
                      {-8.5, -2.2, 3.8},
                      {-5.1, 0.2, 7.4},
                      {-0.5, 0.5, 3.8},
                      {1.5, 0.2, 1.3},
                      {0.5, -0.1, 1.1},
                      {-1.1, 0.1, 0.4},
                      {-0.5, 0, -0.1}}),
      // magma
      series_palette({{150.7, 94.4, 105.6},
                      {140.6, 122.4, 62.7},
                      {-30.2, 36.8, -11.2},
                      {-15.8, 5.1, 39.1},
                      {4.2, -4.9, 1.6},
                      {2, -2, -6.9},
                      {1.9, -0.8, 0},
                      {-1.4, 1.9, -1.8},
                      {-0.9, 1.3, 1.8},
                      {0.6, -2.1, 1.5},
                      {0.4, 0.4, -1.6}}),
      // inferno
      series_palette({{150.6, 96.1, 71.7},
                      {135.7, 127.5, 27.4},
                      {-33.7, 37.2, 1.9},
                      {-12.8, 1.6, 58.7},
                      {5.2, -4.9, 13.1},
                      {2.2, -1.7, -0.8},
                      {3.6, -1.5, -2.4},
                      {0.3, 1, -6.1},
                      {0.9, -0.2, 0.7},
                      {0.7, -1, 0.9},
                      {0, 1, 1.2}}),
      // plasma
      series_palette({{167.4, 96.1, 104.4},
                      {115.1, 126.1, -66.5},
                      {-37.7, 30.8, -18.8},
                      {-3.2, -7.2, 18.1},
                      {-2.3, 3, -0.4},
                      {0, 1.5, 0},
                      {-0.6, -2.4, 1.6},
                      {0.9, 0.6, -0.5},
                      {-0.3, 0.8, -1.4},
                      {0.1, -1, -0.2},
                      {0, 0.5, -0.4}}),
      // cividis
      series_palette({{115.2, 128, 96},
                      {148.3, 97, -13.4},
                      {-17.3, 4.7, -25},
                      {16.3, 1.2, -4.3},
                      {-9, 0.2, -5.5},
                      {3.2, 0, 5.1},
                      {-0.6, 0.1, -3},
                      {-0.8, 0.1, 1},
                      {0.8, 0, 0.9},
                      {-1, 0.1, 0.2},
                      {0.5, 0, 0.7}})};
  return palettes.at(static_cast<std::size_t>(map));
}

const Theme& theme_of(const DisplaySettings& settings) {
  static constexpr Theme dark{.background = background,
                              .rule = {112, 119, 133},
                              .label = {190, 196, 207},
                              .title = {232, 235, 240},
                              .plot = {8, 9, 12},
                              .graticule = {36, 40, 49},
                              .curves = {{{255, 200, 92}, {104, 204, 128}, {100, 164, 250}}}};
  static constexpr Theme white{.background = {255, 255, 255},
                               .rule = {0, 0, 0},
                               .label = {0, 0, 0},
                               .title = {0, 0, 0},
                               .plot = {255, 255, 255},
                               .graticule = {222, 222, 222},
                               .curves = {{{196, 78, 0}, {0, 135, 95}, {0, 95, 180}}}};
  return settings.background == Background::white ? white : dark;
}

const Palette& velocity_palette() {
  static const Palette colors = tabulate([](double fraction) {
    const std::vector<Oklch> away{{0.22, 0.02, 268}, {0.45, 0.21, 264}, {0.68, 0.16, 245}, {0.92, 0.11, 198}};
    const std::vector<Oklch> towards{{0.22, 0.02, 22}, {0.45, 0.18, 27}, {0.68, 0.19, 45}, {0.92, 0.17, 102}};
    return along_path(fraction < 0.5 ? away : towards, std::abs(2 * fraction - 1));
  });
  return colors;
}

const Palette& speed_palette() {
  static const Palette colors =
      path_palette({{0.62, 0.17, 260}, {0.72, 0.15, 200}, {0.82, 0.2, 145}, {0.95, 0.19, 105}});
  return colors;
}

Colormap colormap_of(const DisplaySettings& settings, Quantity quantity) {
  if (quantity == Quantity::speed) return settings.colormap.value_or(Colormap::ocean);
  const bool is_blood = quantity == Quantity::power || quantity == Quantity::density;
  return settings.colormap.value_or(is_blood ? Colormap::ember : Colormap::gray);
}

Compression compression_of(const DisplaySettings& settings, Quantity quantity) {
  // In dB, a speed's colours could not be read.
  if (quantity == Quantity::speed) return Compression::linear;
  if (quantity == Quantity::density) return settings.compression.value_or(Compression::linear);
  return settings.compression.value_or(quantity == Quantity::coherence ? Compression::linear
                                                                       : Compression::log);
}

ColorBar::ColorBar(const DisplaySettings& settings, Quantity quantity) {
  if (quantity == Quantity::velocity || quantity == Quantity::vector) {
    const double range = settings.velocity_range.value_or(default_velocity_range) * 1e3;
    const bool has_sign = quantity == Quantity::velocity;
    ruler = {"mm/s", range, has_sign ? -range : 0};
    std::ranges::reverse_copy(has_sign ? velocity_palette() : speed_palette(), colors.begin());
    return;
  }
  if (compression_of(settings, quantity) == Compression::log) {
    ruler = {"dB", 0, -settings.dynamic_range};
  } else if (quantity == Quantity::coherence) {
    ruler = {"coherence", std::pow(10.0, (settings.white_level.value_or(0) - settings.gain) / 20), 0};
  } else if (quantity == Quantity::density) {
    ruler = {"tracks", std::pow(10.0, (settings.white_level.value_or(0) - settings.gain) / 20), 0};
  } else if (quantity == Quantity::speed) {
    const double range = settings.velocity_range.value_or(default_velocity_range) * 1e3;
    ruler = {"mm/s", range * std::pow(10.0, -settings.gain / 20), 0};
  } else {
    ruler = {"amplitude", 1, 0};
  }
  const Palette& map = palette(colormap_of(settings, quantity));
  colors = tabulate(
      [&](double fraction) { return map[std::lround(255 * std::pow(1 - fraction, settings.gamma))]; });
}

}  // namespace glbeam::render
