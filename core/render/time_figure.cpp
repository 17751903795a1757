#include "core/render/time_figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/render/annotation.hpp"
#include "core/render/curve_plot.hpp"
#include "core/render/page.hpp"

namespace glbeam::render {
namespace {

using Values = TimePlot::Values;

double people_scale(const TimePlot& plot) { return plot.kind == Values::velocity ? 1e3 : 1; }

/// From half a step before the first to half a step past the last.
Ruler cells_ruler(std::string title, const std::vector<double>& centres, double scale) {
  const double half =
      centres.size() > 1 ? (centres[1] - centres[0]) / 2 : std::max(std::abs(centres[0]), 1e-3);
  return {std::move(title), (centres.front() - half) * scale, (centres.back() + half) * scale};
}

std::pair<double, double> finite_range(const std::vector<float>& values) {
  std::pair range(HUGE_VAL, -HUGE_VAL);
  for (const double value : values) {
    if (std::isfinite(value)) range = {std::min(range.first, value), std::max(range.second, value)};
  }
  return range.first <= range.second ? range : std::pair(0.0, 0.0);
}

/// The greatest of those that a pixel covers, so that nothing short is lost, or else the nearest.
float value_at_pixel(const TimePlot& plot, glm::ivec2 pixel, glm::ivec2 size) {
  const std::size_t rows = plot.rows.size();
  const std::size_t down = (2 * pixel.y + 1) * rows / (2UL * size.y);
  const std::size_t row = plot.row_name == "velocity" ? rows - 1 - down : down;
  const std::size_t first = pixel.x * plot.times.size() / size.x;
  const std::size_t end = plot.kind == Values::level_db ? (pixel.x + 1) * plot.times.size() / size.x : 0;
  float value = plot.values[first * rows + row];
  for (std::size_t time = first + 1; time < end; ++time)
    value = std::max(value, plot.values[time * rows + row]);
  return value;
}

void paint_cells(Canvas& canvas, const TimePlot& plot, const TimeScales& scales, const ColorBar& bar) {
  auto pixel = canvas.pixels().begin();
  for (int y = 0; y < canvas.size().y; ++y) {
    for (int x = 0; x < canvas.size().x; ++x, ++pixel) {
      const double value = value_at_pixel(plot, {x, y}, canvas.size()) * people_scale(plot) - scales.white_db;
      const double down = (value - bar.ruler.first) / (bar.ruler.last - bar.ruler.first);
      if (!std::isnan(down)) *pixel = bar.colors.at(std::lround(255 * std::clamp(down, 0.0, 1.0)));
    }
  }
}

void paint_curves(Canvas& canvas, const TimePlot& plot, const TimeScales& scales,
                  const DisplaySettings& display) {
  const auto& curve_colors = theme_of(display).curves;
  draw_graticule(canvas, display, scales.horizontal, scales.vertical);
  const auto place = [&](std::size_t time, std::size_t curve) {
    const glm::dvec2 point(plot.times[time], plot.values[time * plot.width() + curve] * people_scale(plot));
    const glm::dvec2 first(scales.horizontal.first, scales.vertical.first);
    const glm::dvec2 last(scales.horizontal.last, scales.vertical.last);
    return (point - first) / (last - first) * glm::dvec2(canvas.size());
  };
  const double width = curve_width(display, canvas.size());
  for (std::size_t curve = 0; curve < plot.width(); ++curve) {
    for (std::size_t time = 0; time < plot.times.size(); ++time) {
      const glm::dvec2 here = place(time, curve);
      const glm::dvec2 before = place(time - std::min<std::size_t>(time, 1), curve);
      if (!std::isfinite(here.y)) continue;
      if (std::isfinite(before.y)) canvas.line(before, here, width, curve_colors.at(curve));
      if (plot.times.size() * 12 < static_cast<std::size_t>(canvas.size().x))
        canvas.line(here, here, 3 * width, curve_colors.at(curve));
    }
  }
}

void name_curves(Figure& figure, const TimePlot& plot, const DisplaySettings& display) {
  const double size = stated_line_height(display).value_or(15);
  for (std::size_t curve = 0; curve < plot.width(); ++curve) {
    figure.add(Figure::Text{plot.names[curve],
                            {figure.size.x - 8.0, 6 + (size + 1) * static_cast<double>(curve)},
                            {size, theme_of(display).curves.at(curve), {1, 0}}});
  }
}

}  // namespace

std::string time_plot_csv(const TimePlot& plot) {
  std::string text = plot.has_seconds ? "time_s" : "frame";
  if (!plot.rows.empty()) text += plot.row_name == "velocity" ? ",velocity_mm_per_s" : ",distance_mm";
  for (const std::string& name : plot.names)
    text += fmt::format(",{}{}", name,
                        plot.kind == Values::velocity   ? "_mm_per_s"
                        : plot.kind == Values::level_db ? "_db"
                                                        : "");
  auto value = plot.values.begin();
  for (const double time : plot.times) {
    for (std::size_t row = 0; row < std::max<std::size_t>(plot.rows.size(), 1); ++row) {
      text += fmt::format("\n{:.9g}", time);
      if (!plot.rows.empty()) text += fmt::format(",{:.7g}", plot.rows[row] * 1e3);
      for (std::size_t column = 0; column < plot.names.size(); ++column, ++value)
        text += std::isnan(*value) ? "," : fmt::format(",{:.7g}", *value * people_scale(plot));
    }
  }
  return text + "\n";
}

TimeScales::TimeScales(const TimePlot& plot, const DisplaySettings& display)
    : horizontal(cells_ruler(plot.has_seconds ? "time (s)" : "frame", plot.times, 1)) {
  const auto [least, most] = finite_range(plot.values);
  if (plot.rows.empty()) {
    const double margin = std::max({0.06 * (most - least), 1e-6 * std::abs(most), 1e-30});
    vertical = {plot.kind == Values::velocity
                    ? "mm/s"
                    : plot.names.front() + (plot.kind == Values::level_db ? " (dB)" : ""),
                (most + margin) * people_scale(plot), (least - margin) * people_scale(plot)};
    return;
  }
  const bool is_spectrum = plot.row_name == "velocity";
  vertical = cells_ruler(is_spectrum ? "velocity (mm/s)" : "distance (mm)", plot.rows, 1e3);
  if (is_spectrum) std::swap(vertical.first, vertical.last);
  DisplaySettings shown = display;
  shown.compression = Compression::log;
  shown.velocity_range = shown.velocity_range.value_or(std::max({-least, most, 1e-6}));
  bar.emplace(shown, plot.kind == Values::velocity ? Quantity::velocity : Quantity::echo);
  if (plot.kind == Values::level_db) white_db = most - display.gain;
}

Figure paint_time_plot(const TimePlot& plot, const DisplaySettings& display, glm::ivec2 size) {
  const TimeScales scales(plot, display);
  Canvas canvas(size, theme_of(display).plot);
  if (scales.bar) {
    paint_cells(canvas, plot, scales, *scales.bar);
  } else {
    paint_curves(canvas, plot, scales, display);
  }
  Figure figure(std::move(canvas));
  if (!scales.bar && plot.width() > 1) name_curves(figure, plot, display);
  return figure;
}

Figure time_figure(const TimePlot& plot, const DisplaySettings& display) {
  const TimeScales scales(plot, display);
  DisplaySettings page = in_pixels(display);
  page.axes = true;
  glm::ivec2 size(page.width.value_or(1000), page.height.value_or(450));
  // On a page, the other side follows the one that is given.
  if (page.print_width && !page.height) size.y = size.x * 5 / 8;
  if (page.print_height && !page.width) size.x = std::min(size.y * 8 / 5, 8192);
  if (!page.title.empty()) page.width = size.x;  // What the title is broken to fit.
  const Annotation annotation(page, size, scales.bar.has_value());
  const glm::ivec2 inner = size - annotation.margins();
  if (inner.x <= 0 || inner.y <= 0) refuse_size(page, annotation.margins());
  return annotation.around(paint_time_plot(plot, page, inner), scales.horizontal, scales.vertical,
                           scales.bar);
}

}  // namespace glbeam::render
