#include "core/render/marks.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "core/model/error.hpp"
#include "core/render/font.hpp"
#include "core/render/grid_frame.hpp"

namespace glbeam::render {
namespace {

// Each has a dark edge, so that it shows on any colour.
constexpr Color measure_color{255, 214, 92};
constexpr Color target_color{110, 225, 255};

/// Where a point is seen.
struct Sighting {
  Pixel pixel{0};
  double pixel_size = 0;  ///< There, in metres.
  double off = 0;         ///< Its distance from a slice.
};

class MarkPainter {
 public:
  MarkPainter(Figure& view, const Grid& grid, const DisplaySettings& settings, double line_height)
      : view_(view), em_(line_height), stroke_(std::max(1.0, line_height / 13)) {
    if (projection_of(grid, settings) == Projection::slice) {
      slice_.emplace(grid, settings, view.size);
    } else {
      camera_.emplace(grid, settings, view.size);
    }
  }

  /// One that leaves the slice is faint, and has no length, since that is not the length seen.
  void distance(const Vec3& from, const Vec3& to) {
    const Sighting first = sighting(from);
    const Sighting last = sighting(to);
    Color color = measure_color;
    const bool in_plane = std::max(first.off, last.off) < first.pixel_size;
    if (!in_plane) color.alpha = 70;
    const Pixel span = last.pixel - first.pixel;
    const Pixel along = span == Pixel(0) ? Pixel(1, 0) : glm::normalize(span);
    const Pixel across = Pixel(along.y, -along.x) * (along.x < 0 ? -1.0 : 1.0);
    const Pixel bar = across * (em_ / 4);
    lines({{first.pixel, last.pixel},
           {first.pixel - bar, first.pixel + bar},
           {last.pixel - bar, last.pixel + bar}},
          color);
    if (!in_plane) return;
    label(fmt::format("{:.2f} mm", glm::distance(from, to) * 1e3),
          (first.pixel + last.pixel) / 2.0 + across * (0.4 * em_),
          0.5 - 0.5 * across / std::max(std::abs(across.x), std::abs(across.y)), color);
  }

  void region(const Region& region, const std::string& name) {
    if (region.half_widths) return rectangle(region, name);
    const Sighting centre = sighting(region.centre);
    if (centre.off > region.radius) return;
    const double radius =
        std::sqrt(region.radius * region.radius - centre.off * centre.off) / centre.pixel_size;
    ring(centre.pixel, radius, measure_color);
    label(name, centre.pixel - Pixel(0, radius + em_ / 4), {0.5, 1}, measure_color);
  }

  void target(const Vec3& position, int rank) {
    const Sighting seen = sighting(position);
    if (seen.off > target_reach) return;
    ring(seen.pixel, 0.5 * em_, target_color);
    label(std::to_string(rank), seen.pixel + Pixel(0.5, -0.4) * em_, {0, 1}, target_color);
  }

  /// In the bottom left corner.
  void legend(const std::vector<std::string>& texts) {
    Pixel at(0.3 * em_, view_.size.y - 0.3 * em_ - std::ceil(em_) * static_cast<double>(texts.size()));
    for (const std::string& text : texts) {
      label(text, at, {0, 0}, measure_color);
      at.y += std::ceil(em_);
    }
  }

  /// Last, so that no line crosses one. The first go on top.
  void add_labels() {
    for (auto each = labels_.rbegin(); each != labels_.rend(); ++each) {
      view_.add(each->first);
      view_.add(each->second);
    }
  }

 private:
  [[nodiscard]] Sighting sighting(const Vec3& point) const {
    if (slice_)
      return {slice_->pixel(point), slice_->pixel_size,
              std::abs(glm::dot(point - slice_->plane.point, slice_->plane.normal()))};
    const Camera& camera = camera_.value();
    if (camera.depth(point) < 1e-3 * camera.distance)
      throw InputError("a mark lies behind the camera, far outside the image");
    return {camera.pixel(point), camera.pixel_size * camera.depth(point) / camera.distance};
  }

  void rectangle(const Region& region, const std::string& name) {
    std::vector<std::array<Pixel, 2>> ends;
    double top = HUGE_VAL;
    for (const auto& [from, to] : sides_of(region, slice_ ? std::optional(slice_->plane) : std::nullopt)) {
      ends.push_back({sighting(from).pixel, sighting(to).pixel});
      top = std::min({top, ends.back()[0].y, ends.back()[1].y});
    }
    if (ends.empty()) return;
    lines(ends, measure_color);
    label(name, {sighting(region.centre).pixel.x, top - em_ / 4}, {0.5, 1}, measure_color);
  }

  /// All edges first, since the lines meet.
  void lines(const std::vector<std::array<Pixel, 2>>& ends, Color color) {
    for (const auto& [from, to] : ends)
      view_.add(Figure::Line{from, to, 2.4 * stroke_, {0, 0, 0, color.alpha}});
    for (const auto& [from, to] : ends) view_.add(Figure::Line{from, to, stroke_, color});
  }

  void ring(Pixel centre, double radius, Color color) {
    view_.add(Figure::Ring{centre, radius, 2.4 * stroke_, {0, 0, 0}});
    view_.add(Figure::Ring{centre, radius, stroke_, color});
  }

  /// It is moved to lie within the view, if what it names does, and up or down to clear the labels before it.
  void label(const std::string& text, Pixel at, glm::dvec2 anchor, Color color) {
    const Pixel size(text_width(text, em_) + std::round(0.4 * em_), std::ceil(em_));
    const Pixel room(view_.size);
    if (at != glm::clamp(at, Pixel(-em_), room + em_)) return;
    const auto box_at = [&](double lines) {
      return Figure::Box{
          glm::round(glm::max(glm::min(at - anchor * size + Pixel(0, lines * size.y), room - size), 0.0)),
          size,
          {0, 0, 0, 190}};
    };
    const auto is_clear = [&](double lines) {
      return std::ranges::none_of(labels_, [box = box_at(lines)](const auto& other) {
        const glm::ivec2 shared = glm::min(box.corner + box.size, other.first.corner + other.first.size) -
                                  glm::max(box.corner, other.first.corner);
        return shared.x > 0 && shared.y > 0;
      });
    };
    constexpr std::array shifts{0.0, -0.5, 0.5, -1.0, 1.0, -1.5, 1.5};
    const auto* shift = std::ranges::find_if(shifts, is_clear);
    const Figure::Box box = box_at(shift == shifts.end() ? 0 : *shift);
    labels_.emplace_back(box, Figure::Text{text, Pixel(box.corner) + size / 2.0, {em_, color}});
  }

  Figure& view_;
  double em_;
  double stroke_;
  std::vector<std::pair<Figure::Box, Figure::Text>> labels_;
  std::optional<Slice> slice_;
  std::optional<Camera> camera_;
};

void add_regions(std::vector<Region>& regions, std::span<const double> numbers, std::size_t each,
                 std::string_view name, std::string_view size) {
  if (numbers.size() % each != 0 || numbers.size() > 2 * each) {
    throw InputError("{} needs x, y, z and the {} of one or two regions, and has {} numbers", name, size,
                     numbers.size());
  }
  for (std::size_t at = 0; at < numbers.size(); at += each) {
    regions.push_back(Region::of(numbers.subspan(at, each)));
    if (!regions.back().has_size()) throw InputError("the {} in {} must be above 0", size, name);
  }
}

}  // namespace

Marks Marks::of(const DisplaySettings& settings) {
  const std::vector<double>& ends = settings.distance_marks;
  if (ends.size() % 6 != 0)
    throw InputError("distance_marks needs 6 numbers for each line, x, y and z of both ends, and has {}",
                     ends.size());
  if (!settings.region_marks.empty() && !settings.rectangle_marks.empty())
    throw InputError("give region_marks or rectangle_marks, and not both");
  Marks marks;
  for (std::size_t at = 0; at < ends.size(); at += 6)
    marks.distances.push_back(
        {Vec3(ends[at], ends[at + 1], ends[at + 2]), Vec3(ends[at + 3], ends[at + 4], ends[at + 5])});
  add_regions(marks.regions, settings.region_marks, 4, "region_marks", "radius");
  add_regions(marks.regions, settings.rectangle_marks, 6, "rectangle_marks", "half-widths");
  return marks;
}

void Marks::store_in(DisplaySettings& settings) const {
  std::vector<double>& ends = settings.distance_marks = {};
  for (const auto& [from, to] : distances)
    ends.insert(ends.end(), {from.x, from.y, from.z, to.x, to.y, to.z});
  std::vector<double>& balls = settings.region_marks = {};
  std::vector<double>& boxes = settings.rectangle_marks = {};
  for (const auto& [centre, radius, half] : regions) {
    // A click without a drag leaves a region of no size.
    if (radius > 0 && !half) balls.insert(balls.end(), {centre.x, centre.y, centre.z, radius});
    if (radius > 0 && half)
      boxes.insert(boxes.end(), {centre.x, centre.y, centre.z, half->x, half->y, half->z});
  }
}

std::vector<std::array<Vec3, 2>> sides_of(const Region& rectangle, const std::optional<Plane>& slice) {
  // A little thicker, so that one of no thickness is cut by its own plane.
  const Vec3 half = rectangle.half_widths.value_or(Vec3(0)) + 1e-7;
  const Vec3 low = rectangle.centre - half;
  const Vec3 high = rectangle.centre + half;
  const Grid box = Grid::from_axes({low.x, high.x, 2}, {low.y, high.y, 2}, {low.z, high.z, 2});
  std::vector<std::array<Vec3, 2>> sides;
  if (slice) {
    const std::vector<Vec3> cut = slice->outline(box);
    for (std::size_t corner = 0; corner < cut.size(); ++corner)
      sides.push_back({cut[corner], cut[(corner + 1) % cut.size()]});
    return sides;
  }
  const std::array<Vec3, 8> corners = corners_of(box);
  for (unsigned corner = 0; corner < corners.size(); ++corner) {
    for (const unsigned bit : {1U, 2U, 4U}) {
      if ((corner & bit) == 0) sides.push_back({corners.at(corner), corners.at(corner | bit)});
    }
  }
  return sides;
}

std::vector<std::string> region_legend(const std::optional<RegionLevel>& level,
                                       const std::optional<Contrast>& contrast) {
  if (contrast)
    return {fmt::format("A over B {:+.1f} dB", contrast->contrast_db),
            fmt::format("gCNR {:.2f}", contrast->gcnr)};
  if (level)
    return {fmt::format("Mean {:.1f} dB", level->mean_db),
            fmt::format("Deviation {:.1f} dB", level->deviation_db)};
  return {};
}

void draw_marks(Figure& view, Renderer& renderer, const DisplaySettings& settings, double line_height) {
  const auto [distances, regions] = Marks::of(settings);
  if (distances.empty() && regions.empty() && settings.mark_targets == 0) return;
  const Grid& grid = renderer.shape().grid;
  if (projection_of(grid, settings) == Projection::curve)
    throw InputError("marks need a plane or a volume, and not a line");
  MarkPainter painter(view, grid, settings, 0.875 * line_height);
  if (!regions.empty()) {
    const std::vector<std::string> legend = regions.size() == 2
                                                ? region_legend({}, renderer.contrast(regions[0], regions[1]))
                                                : region_legend(renderer.level(regions[0]), {});
    if (legend.empty()) {
      throw InputError("one of {} holds no voxel of the image",
                       regions[0].half_widths ? "rectangle_marks" : "region_marks");
    }
    painter.legend(legend);
  }
  for (std::size_t index = 0; index < regions.size(); ++index)
    painter.region(regions[index], index == 0 ? "A" : "B");
  for (const auto& [from, to] : distances) painter.distance(from, to);
  if (settings.mark_targets > 0) {
    int rank = 0;
    for (const Target& target :
         within_threshold(renderer.targets(settings.mark_targets), settings.target_threshold))
      painter.target(target.position, ++rank);
  }
  painter.add_labels();
}

}  // namespace glbeam::render
