#include "core/render/annotation.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "core/render/font.hpp"
#include "core/render/grid_frame.hpp"
#include "core/render/view_geometry.hpp"

namespace glbeam::render {
namespace {

constexpr Color rule_color{112, 119, 133};
constexpr Color label_color{190, 196, 207};
constexpr Color title_color{232, 235, 240};

/// The point of a text's box that faces back along `direction`.
glm::dvec2 anchor_facing(glm::dvec2 direction) {
  return 0.5 - 0.5 * direction / std::max(std::abs(direction.x), std::abs(direction.y));
}

/// It grows with the picture, but its margins must leave room for a narrow image in a size that was asked
/// for.
double lettering_size(const DisplaySettings& settings, glm::ivec2 picture_size) {
  double size = std::max(picture_size.x, picture_size.y) / 48.0;
  if (settings.width) size = std::min(size, *settings.width / 32.0);
  if (settings.height) size = std::min(size, *settings.height / 16.0);
  return std::max(13.0, std::round(size));
}

}  // namespace

Annotation::Annotation(const DisplaySettings& settings, glm::ivec2 picture_size, bool has_color_bar)
    : settings_(settings),
      em_(lettering_size(settings, picture_size)),
      stroke_(std::max(1, ems(1.0 / 18))),
      top_left_(ems(5), ems(1.4)),
      bottom_right_(ems(has_color_bar ? 7 : 1.8), ems(3.8)) {}

Annotation::Annotation(const ImageShape& shape, const DisplaySettings& settings, glm::ivec2 picture_size)
    : Annotation(settings, picture_size, projection_of(shape.grid, settings) != Projection::curve) {
  shape_ = shape;
  if (projection_of(shape.grid, settings) != Projection::camera) return;
  top_left_.x = ems(2.5);
  bottom_right_.y = ems(2.6);
}

int Annotation::ems(double count) const { return static_cast<int>(std::lround(em_ * count)); }

void Annotation::draw_frame(Canvas& canvas, glm::ivec2 corner, glm::ivec2 size) const {
  canvas.fill(corner - stroke_, size + 2 * stroke_, rule_color);
}

void Annotation::draw_ruler(Canvas& canvas, const Ruler& ruler, glm::ivec2 corner, glm::ivec2 size,
                            Side side) const {
  const int along = side == Side::bottom ? 0 : 1;
  const int out = 1 - along;
  glm::dvec2 outwards(0);
  outwards[out] = side == Side::left ? -1 : 1;
  glm::ivec2 start = corner;
  if (side != Side::left) start[out] += size[out];

  double label_depth = em_;
  for (const Tick& tick : ruler.ticks(size[along], em_ * (side == Side::bottom ? 4 : 3))) {
    glm::ivec2 foot = start;
    foot[along] +=
        std::clamp(static_cast<int>(tick.fraction * size[along]) - stroke_ / 2, -stroke_, size[along]);
    glm::ivec2 mark(stroke_);
    mark[out] = ems(tick.label.empty() ? 0.25 : 0.45);
    canvas.fill(side == Side::left ? foot - glm::ivec2(mark.x, 0) : foot, mark, rule_color);
    canvas.text(tick.label, glm::dvec2(foot) + outwards * (0.65 * em_),
                {em_, label_color, anchor_facing(outwards)});
    if (side != Side::bottom) label_depth = std::max<double>(label_depth, set_text(tick.label, em_).width);
  }
  glm::dvec2 title_at = glm::dvec2(start) + outwards * std::min(label_depth + 1.1 * em_, 3.9 * em_);
  title_at[along] += size[along] / 2.0;
  canvas.text(ruler.title, title_at, {em_, title_color, anchor_facing(outwards), side != Side::bottom});
}

void Annotation::draw_color_bar(Canvas& canvas, const ColorBar& bar, glm::ivec2 view_size,
                                bool floating) const {
  const glm::ivec2 size(ems(0.9), floating ? (view_size.y * 2 + 2) / 3 : view_size.y);
  const glm::ivec2 corner = top_left_ + glm::ivec2(view_size.x + ems(1.1), (view_size.y - size.y) / 2);
  draw_frame(canvas, corner, size);
  for (int row = 0; row < size.y; ++row) {
    canvas.fill(corner + glm::ivec2(0, row), {size.x, 1}, bar.colors[(2 * row + 1) * 128 / size.y]);
  }
  draw_ruler(canvas, bar.ruler, corner, size, Side::right);
}

void Annotation::draw_box_ruler(Canvas& canvas, glm::ivec2 view_size, int index) const {
  const Camera camera(shape_.grid, settings_, view_size);
  const std::array<Vec3, 8> corners = corners_of(shape_.grid);
  const int bit = 1 << index;
  const Pixel seen = camera.pixel(centre_of(shape_.grid) + shape_.grid.edges[index] / 2.0) -
                     camera.pixel(centre_of(shape_.grid) - shape_.grid.edges[index] / 2.0);
  if (glm::length(seen) < 5 * em_) return;
  Pixel outwards = glm::normalize(Pixel(-seen.y, seen.x));
  if (glm::dot(outwards, Pixel(-0.3, 1)) < 0) outwards = -outwards;

  const auto reach = [&](int corner) {
    return glm::dot(camera.pixel((corners[corner] + corners[corner | bit]) / 2.0), outwards);
  };
  int outermost = 0;
  for (int corner = 1; corner < 8; ++corner) {
    if ((corner & bit) == 0 && reach(corner) > reach(outermost)) outermost = corner;
  }
  const Vec3& from = corners[outermost];
  const Vec3& to = corners[outermost | bit];
  const auto place = [&](double fraction) -> std::optional<Pixel> {
    const Pixel pixel = camera.pixel(glm::mix(from, to, fraction));
    if (pixel != glm::clamp(pixel, Pixel(0), Pixel(view_size))) return std::nullopt;
    return pixel + Pixel(top_left_);
  };

  const Ruler ruler = Ruler::between(from, to);
  const double length = glm::length(seen);
  for (const Tick& tick : ruler.ticks(length, 2.6 * em_)) {
    const std::optional<Pixel> foot = place(tick.fraction);
    if (!foot) continue;
    canvas.line(*foot, *foot + outwards * em_ * (tick.label.empty() ? 0.22 : 0.42), stroke_, rule_color);
    // A label at a corner would run into the next edge's.
    if (std::min(tick.fraction, 1 - tick.fraction) * length < 0.8 * em_) continue;
    canvas.text(tick.label, *foot + outwards * (0.6 * em_), {em_, label_color, anchor_facing(outwards)});
  }
  if (const std::optional<Pixel> middle = place(0.5)) {
    canvas.text(ruler.title, *middle + outwards * (2.5 * em_),
                {em_, title_color, anchor_facing(outwards), std::abs(outwards.x) > 0.9});
  }
}

Canvas Annotation::around(const Canvas& view, const Ruler& horizontal, const Ruler& vertical,
                          const std::optional<ColorBar>& bar) const {
  const glm::ivec2 size = view.size();
  Canvas canvas(size + margins(), background);
  draw_frame(canvas, top_left_, size);
  canvas.paste(view, top_left_);
  draw_ruler(canvas, horizontal, top_left_, size, Side::bottom);
  draw_ruler(canvas, vertical, top_left_, size, Side::left);
  if (bar) draw_color_bar(canvas, *bar, size, false);
  return canvas;
}

Canvas Annotation::around(const Canvas& view) const {
  const glm::ivec2 size = view.size();
  const Projection projection = projection_of(shape_.grid, settings_);
  const ColorBar bar(settings_, shape_.quantity);
  if (projection == Projection::curve)
    return around(view, Curve(shape_.grid, settings_, size).horizontal(), bar.ruler, std::nullopt);
  if (projection == Projection::slice) {
    const Slice slice(shape_.grid, settings_, size);
    return around(view, slice.horizontal(), slice.vertical(), bar);
  }
  Canvas canvas(size + margins(), background);
  canvas.paste(view, top_left_);
  for (int index = 0; index < 3; ++index) {
    if (shape_.grid.counts[index] > 1) draw_box_ruler(canvas, size, index);
  }
  draw_color_bar(canvas, bar, size, true);
  return canvas;
}

}  // namespace glbeam::render
