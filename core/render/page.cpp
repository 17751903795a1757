#include "core/render/page.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/error.hpp"
#include "core/render/font.hpp"

namespace glbeam::render {
namespace {

bool has_print_size(const DisplaySettings& settings) { return settings.print_width || settings.print_height; }

int side_in_pixels(std::string_view name, double metres, double dpi) {
  const auto pixels = static_cast<int>(std::lround(metres / metres_per_inch * dpi));
  if (pixels < 16 || pixels > 8192) {
    throw InputError("a print_{} of {:g} mm at {:g} dpi is {} pixels, and must be from 16 to 8192", name,
                     metres * 1e3, dpi, pixels);
  }
  return pixels;
}

}  // namespace

std::optional<double> stated_dpi(const DisplaySettings& settings) {
  return has_print_size(settings) ? settings.dpi.value_or(300) : settings.dpi;
}

std::optional<double> stated_line_height(const DisplaySettings& settings) {
  if (!settings.font_size && !has_print_size(settings)) return std::nullopt;
  return settings.font_size.value_or(8) / 72 * stated_dpi(settings).value_or(screen_dpi) / font_size_in_lines;
}

std::vector<Tick> legible_ticks(const Ruler& ruler, double length, double spacing, double line_height,
                                double corner) {
  for (const double share : {1.0, 0.7, 0.5, 0.3}) {
    std::vector<Tick> ticks = ruler.ticks(length, share * spacing);
    std::vector<double> places;
    double widest = line_height;
    for (const Tick& tick : ticks) {
      if (tick.label.empty() || std::min(tick.fraction, 1 - tick.fraction) * length < corner) continue;
      places.push_back(tick.fraction * length);
      widest = std::max<double>(widest, text_width(tick.label, line_height));
    }
    if (places.size() < 2) continue;
    if (std::abs(places[1] - places[0]) > 1.15 * widest) return ticks;
    break;
  }
  return ruler.ticks(length, spacing);
}

DisplaySettings in_pixels(DisplaySettings settings) {
  const auto convert = [&](std::string_view name, std::optional<double> metres, std::optional<int>& pixels) {
    if (!metres) return;
    if (pixels) throw InputError("give {0} in pixels or print_{0} in mm, and not both", name);
    pixels = side_in_pixels(name, *metres, stated_dpi(settings).value());
  };
  convert("width", settings.print_width, settings.width);
  convert("height", settings.print_height, settings.height);
  return settings;
}

void refuse_size(const DisplaySettings& settings, glm::ivec2 margins) {
  if (!has_print_size(settings))
    throw InputError("a picture with axes must be more than {} pixels wide and {} high", margins.x,
                     margins.y);
  const glm::dvec2 mm = glm::dvec2(margins) * (1e3 * metres_per_inch / stated_dpi(settings).value());
  throw InputError("a figure with this font_size must be more than {:.1f} mm wide and {:.1f} high", mm.x,
                   mm.y);
}

bool is_for_a_page(const DisplaySettings& settings) {
  return !settings.title.empty() || settings.background == Background::white || stated_line_height(settings);
}

DisplaySettings on_screen(DisplaySettings settings) {
  settings.background = Background::dark;
  settings.print_width = settings.print_height = settings.font_size = std::nullopt;
  return settings;
}

}  // namespace glbeam::render
