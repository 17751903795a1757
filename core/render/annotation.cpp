#include "core/render/annotation.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "core/render/font.hpp"
#include "core/render/grid_frame.hpp"
#include "core/render/page.hpp"
#include "core/render/view_geometry.hpp"

namespace glbeam::render {
namespace {

constexpr double title_ems = 1.125;

/// The point of a text's box that faces back along `direction`.
glm::dvec2 anchor_facing(glm::dvec2 direction) {
  return 0.5 - 0.5 * direction / std::max(std::abs(direction.x), std::abs(direction.y));
}

/// It grows with the picture, but its margins must leave room for a narrow image in a size that was asked
/// for.
double lettering_size(const DisplaySettings& settings, glm::ivec2 picture_size) {
  if (const auto stated = stated_line_height(settings)) return *stated;
  double size = std::max(picture_size.x, picture_size.y) / 48.0;
  if (settings.width) size = std::min(size, *settings.width / 32.0);
  if (settings.height) size = std::min(size, *settings.height / 16.0);
  return std::max(13.0, std::round(size));
}

/// Broken at spaces.
std::vector<std::string> lines_within(std::string_view text, double line_height, double width) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    std::size_t end = text.size();
    while (text_width(text.substr(0, end), line_height) > width &&
           text.rfind(' ', end - 1) != std::string_view::npos)
      end = text.rfind(' ', end - 1);
    if (end > 0) lines.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

}  // namespace

Annotation::Annotation(const DisplaySettings& settings, glm::ivec2 picture_size, bool has_color_bar)
    : settings_(settings),
      theme_(theme_of(settings)),
      em_(lettering_size(settings, picture_size)),
      stroke_(std::max(1, ems(1.0 / 18))) {
  // On a page, room is dear.
  const bool is_tight = stated_line_height(settings).has_value();
  lay_out({is_tight ? 4.2 : 5, is_tight ? 0.7 : 1.4},
          {has_color_bar ? is_tight ? 6.2 : 7 : 1.8, is_tight ? 3.2 : 3.8}, picture_size.x);
}

Annotation::Annotation(const ImageShape& shape, const DisplaySettings& settings, glm::ivec2 picture_size)
    : Annotation(settings, picture_size, projection_of(shape.grid, settings) != Projection::curve) {
  shape_ = shape;
  if (projection_of(shape.grid, settings) == Projection::camera)
    lay_out({2.5, 1.4}, {7, 2.6}, picture_size.x);
}

void Annotation::lay_out(glm::dvec2 top_left, glm::dvec2 bottom_right, int view_width) {
  if (!settings_.axes.value_or(true)) top_left = bottom_right = glm::dvec2(0);
  top_left_.x = ems(top_left.x);
  bottom_right_ = {ems(bottom_right.x), ems(bottom_right.y)};
  title_lines_ = lines_within(settings_.title, title_ems * em_,
                              settings_.width.value_or(view_width + margins().x) - em_);
  top_left_.y =
      ems(title_lines_.empty() ? top_left.y : 1 + title_ems * static_cast<double>(title_lines_.size()));
}

Figure Annotation::page_with(Figure view, bool framed) const {
  Figure figure(view.size + margins(), theme_.background);
  double widest = 1;
  for (const std::string& line : title_lines_)
    widest = std::max<double>(widest, text_width(line, title_ems * em_));
  // One word can be wider than the figure.
  const double fit = std::min(1.0, std::max(figure.size.x - em_, figure.size.x / 2.0) / widest);
  const double half = widest * fit / 2 + em_ / 4;
  glm::dvec2 at(std::min(std::max(top_left_.x + view.size.x / 2.0, half), figure.size.x - half),
                (0.4 + title_ems / 2) * em_);
  for (const std::string& line : title_lines_) {
    figure.add(Figure::Text{line, at, {title_ems * em_ * fit, theme_.title}});
    at.y += title_ems * em_;
  }
  if (framed) draw_frame(figure, top_left_, view.size);
  figure.add(Figure::Inset{top_left_, std::make_shared<Figure>(std::move(view))});
  return figure;
}

int Annotation::ems(double count) const { return static_cast<int>(std::lround(em_ * count)); }

void Annotation::draw_frame(Figure& figure, glm::ivec2 corner, glm::ivec2 size) const {
  figure.add(Figure::Box{corner - stroke_, size + 2 * stroke_, theme_.rule});
}

void Annotation::draw_ruler(Figure& figure, const Ruler& ruler, glm::ivec2 corner, glm::ivec2 size,
                            Side side) const {
  const int along = side == Side::bottom ? 0 : 1;
  const int out = 1 - along;
  glm::dvec2 outwards(0);
  outwards[out] = side == Side::left ? -1 : 1;
  glm::ivec2 start = corner;
  if (side != Side::left) start[out] += size[out];

  double label_depth = em_;
  for (const Tick& tick : legible_ticks(ruler, size[along], em_ * (side == Side::bottom ? 4 : 3), em_)) {
    glm::ivec2 foot = start;
    foot[along] +=
        std::clamp(static_cast<int>(tick.fraction * size[along]) - stroke_ / 2, -stroke_, size[along]);
    glm::ivec2 mark(stroke_);
    mark[out] = ems(tick.label.empty() ? 0.25 : 0.45);
    figure.add(Figure::Box{side == Side::left ? foot - glm::ivec2(mark.x, 0) : foot, mark, theme_.rule});
    figure.add(Figure::Text{tick.label,
                            glm::dvec2(foot) + outwards * (0.65 * em_),
                            {em_, theme_.label, anchor_facing(outwards)}});
    if (side != Side::bottom) label_depth = std::max<double>(label_depth, text_width(tick.label, em_));
  }
  const double room = (side == Side::left ? top_left_.x : figure.size[out] - start[out]) - em_;
  glm::dvec2 title_at = glm::dvec2(start) + outwards * std::min({label_depth + 1.1 * em_, 3.9 * em_, room});
  title_at[along] += size[along] / 2.0;
  figure.add(Figure::Text{
      ruler.title, title_at, {em_, theme_.title, anchor_facing(outwards), side != Side::bottom}});
}

void Annotation::draw_color_bar(Figure& figure, const ColorBar& bar, glm::ivec2 view_size,
                                bool floating) const {
  const glm::ivec2 size(ems(0.9), floating ? (view_size.y * 2 + 2) / 3 : view_size.y);
  const glm::ivec2 corner = top_left_ + glm::ivec2(view_size.x + ems(1.1), (view_size.y - size.y) / 2);
  draw_frame(figure, corner, size);
  Canvas colors(size, {});
  for (int row = 0; row < size.y; ++row)
    colors.fill({0, row}, {size.x, 1}, bar.colors[(2 * row + 1) * 128 / size.y]);
  figure.add(Figure::Bitmap{corner, std::move(colors)});
  draw_ruler(figure, bar.ruler, corner, size, Side::right);
}

void Annotation::draw_box_ruler(Figure& figure, glm::ivec2 view_size, int index) const {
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
  for (const Tick& tick : legible_ticks(ruler, length, 2.6 * em_, em_, 0.8 * em_)) {
    const std::optional<Pixel> foot = place(tick.fraction);
    if (!foot) continue;
    figure.add(Figure::Line{*foot, *foot + outwards * em_ * (tick.label.empty() ? 0.22 : 0.42),
                            static_cast<double>(stroke_), theme_.rule});
    // A label at a corner would run into the next edge's.
    if (std::min(tick.fraction, 1 - tick.fraction) * length < 0.8 * em_) continue;
    figure.add(Figure::Text{
        tick.label, *foot + outwards * (0.6 * em_), {em_, theme_.label, anchor_facing(outwards)}});
  }
  if (const std::optional<Pixel> middle = place(0.5)) {
    figure.add(Figure::Text{ruler.title,
                            *middle + outwards * (2.5 * em_),
                            {em_, theme_.title, anchor_facing(outwards), std::abs(outwards.x) > 0.9}});
  }
}

Figure Annotation::around(Figure view, const Ruler& horizontal, const Ruler& vertical,
                          const std::optional<ColorBar>& bar) const {
  const glm::ivec2 size = view.size;
  Figure figure = page_with(std::move(view), true);
  draw_ruler(figure, horizontal, top_left_, size, Side::bottom);
  draw_ruler(figure, vertical, top_left_, size, Side::left);
  if (bar) draw_color_bar(figure, *bar, size, false);
  return figure;
}

Figure Annotation::around(Figure view) const {
  if (!settings_.axes.value_or(true)) return title_lines_.empty() ? view : page_with(std::move(view), false);
  const glm::ivec2 size = view.size;
  const Projection projection = projection_of(shape_.grid, settings_);
  const ColorBar bar(settings_, shape_.quantity);
  if (projection == Projection::curve)
    return around(std::move(view), Curve(shape_.grid, settings_, size).horizontal(), bar.ruler, std::nullopt);
  if (projection == Projection::slice) {
    const Slice slice(shape_.grid, settings_, size);
    return around(std::move(view), slice.horizontal(), slice.vertical(), bar);
  }
  Figure figure = page_with(std::move(view), false);
  for (int index = 0; index < 3; ++index) {
    if (shape_.grid.counts[index] > 1) draw_box_ruler(figure, size, index);
  }
  draw_color_bar(figure, bar, size, true);
  return figure;
}

}  // namespace glbeam::render
