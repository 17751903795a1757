#include "core/render/curve_plot.hpp"

#include <algorithm>
#include <cmath>

#include "core/render/grid_frame.hpp"
#include "core/render/levels.hpp"
#include "core/render/page.hpp"

namespace glbeam::render {
namespace {

/// Each voxel's place between the bottom of the plot, 0, and its top, 1.
std::vector<float> curve_heights(const Scene& scene, const DisplaySettings& settings) {
  if (scene.is_flow()) {
    const double range = settings.velocity_range.value_or(default_velocity_range);
    const double floor = std::pow(10.0, settings.flow_level.value_or(0) / 20);
    const std::vector<float> power = scene.power.download();
    std::vector<float> heights = scene.velocity.download();
    for (std::size_t voxel = 0; voxel < heights.size(); ++voxel) {
      heights[voxel] = static_cast<float>(0.5 + (power[voxel] > floor ? 0.5 * heights[voxel] / range : 0));
    }
    return heights;
  }
  const glm::dvec4 gain = display_gain(scene.envelope.grid(), settings);
  std::vector<float> heights = scene.envelope.download();
  for (std::size_t voxel = 0; voxel < heights.size(); ++voxel) {
    const double level =
        std::min(std::log2(heights[voxel]) + gain.x * static_cast<double>(voxel) + gain.w, 10.0);
    heights[voxel] =
        static_cast<float>(compression_of(settings, scene.shape.quantity) == Compression::log
                               ? std::max(1 + level * decibels_per_octave / settings.dynamic_range, -10.0)
                               : std::exp2(level));
  }
  return heights;
}

}  // namespace

void draw_graticule(Canvas& canvas, const DisplaySettings& settings, const Ruler& horizontal,
                    const Ruler& vertical) {
  const glm::ivec2 size = canvas.size();
  const double spacing =
      stated_line_height(settings).value_or(std::max(13.0, std::max(size.x, size.y) / 48.0));
  const Color graticule_color = theme_of(settings).graticule;
  for (const Tick& tick : legible_ticks(horizontal, size.x, 4 * spacing, spacing)) {
    if (!tick.label.empty())
      canvas.fill({static_cast<int>(tick.fraction * size.x), 0}, {1, size.y}, graticule_color);
  }
  for (const Tick& tick : legible_ticks(vertical, size.y, 3 * spacing, spacing)) {
    if (!tick.label.empty())
      canvas.fill({0, static_cast<int>(tick.fraction * size.y)}, {size.x, 1}, graticule_color);
  }
}

double curve_width(const DisplaySettings& settings, glm::ivec2 size) {
  const std::optional<double> line_height = stated_line_height(settings);
  return std::max(1.5, line_height ? *line_height / 12 : size.x / 600.0);
}

Canvas plot_curve(const Scene& scene, const DisplaySettings& settings, const Curve& curve) {
  const Color curve_color = theme_of(settings).curves[0];
  Canvas canvas(curve.size, theme_of(settings).plot);
  draw_graticule(canvas, settings, curve.horizontal(), ColorBar(settings, scene.shape.quantity).ruler);

  const std::vector<float> heights = curve_heights(scene, settings);
  const GridFrame frame(scene.envelope.grid());
  const double last = frame.last().x;
  const auto height_at = [&](double index) {
    const auto low = static_cast<std::size_t>(index);
    return std::lerp(double{heights[low]}, double{heights[std::min(low + 1, heights.size() - 1)]},
                     index - std::floor(index));
  };
  const double width = curve_width(settings, curve.size);
  const auto row_of = [&](double height) {
    return std::clamp((1 - height) * curve.size.y, 0.5, curve.size.y - 0.5);
  };

  // Each column spans the least and greatest of its voxels, so that no peak is lost on a long line.
  for (int column = 0; column < curve.size.x; ++column) {
    const double left = frame.index(curve.world(column)).x;
    const double right = frame.index(curve.world(column + 1)).x;
    const double from = std::max(std::min(left, right), 0.0);
    const double to = std::min(std::max(left, right), last);
    if (from > to) continue;
    const glm::dvec2 start(column, row_of(height_at(std::clamp(left, from, to))));
    const glm::dvec2 end(column + 1, row_of(height_at(std::clamp(right, from, to))));
    double top = std::min(start.y, end.y);
    double bottom = std::max(start.y, end.y);
    for (auto voxel = static_cast<std::size_t>(std::ceil(from)); voxel <= static_cast<std::size_t>(to);
         ++voxel) {
      top = std::min(top, row_of(heights[voxel]));
      bottom = std::max(bottom, row_of(heights[voxel]));
    }
    if (!scene.is_flow()) {
      canvas.fill({column, static_cast<int>(bottom)}, {1, curve.size.y},
                  {curve_color.red, curve_color.green, curve_color.blue, 28});
    }
    canvas.line(start, end, width, curve_color);
    if (bottom - top > std::abs(end.y - start.y) + 0.5) {
      canvas.line({column + 0.5, top}, {column + 0.5, bottom}, width, curve_color);
    }
  }
  return canvas;
}

}  // namespace glbeam::render
