#include "core/render/arrows.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/common.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/render/measurements.hpp"
#include "core/render/view_geometry.hpp"

namespace glbeam::render {
namespace {

constexpr double arrows_across = 28;
constexpr double arrows_through_volume = 11;
constexpr Color arrow_outline{0, 0, 0, 190};

/// Where arrows may stand, and how they are seen.
struct ArrowLattice {
  std::vector<Vec3> points;  ///< Those further from the eye first.
  double spacing = 0;        ///< In metres.
  std::function<Pixel(const Vec3&)> pixel;
};

ArrowLattice slice_lattice(const Slice& slice) {
  const double spacing =
      std::max(14.0, std::min<double>(std::max(slice.extent.x, slice.extent.y) / slice.pixel_size,
                                      std::max(slice.size.x, slice.size.y)) /
                         arrows_across);
  ArrowLattice lattice{
      {}, spacing * slice.pixel_size, [slice](const Vec3& point) { return slice.pixel(point); }};
  const glm::ivec2 half(glm::dvec2(slice.size) / (2 * spacing));
  for (int row = -half.y; row <= half.y; ++row) {
    for (int column = -half.x; column <= half.x; ++column)
      lattice.points.push_back(slice.world(Pixel(slice.size) / 2.0 + spacing * Pixel(column, row)));
  }
  return lattice;
}

ArrowLattice camera_lattice(const Grid& grid, const Camera& camera) {
  double longest = 0;
  for (const Vec3& edge : grid.edges) longest = std::max(longest, glm::length(edge));
  ArrowLattice lattice{{},
                       longest / (grid.dimensions() == 3 ? arrows_through_volume : arrows_across),
                       [camera](const Vec3& point) { return camera.pixel(point); }};
  Grid coarse = grid;
  for (int index = 0; index < 3; ++index) {
    if (grid.counts.at(index) > 1)
      coarse.counts.at(index) =
          static_cast<int>(std::round(glm::length(grid.edges.at(index)) / lattice.spacing / 2)) * 2 + 1;
  }
  lattice.points = coarse.positions();
  std::ranges::sort(lattice.points, std::greater(), [&](const Vec3& point) { return camera.depth(point); });
  return lattice;
}

void draw_arrow(Canvas& view, Pixel tail, Pixel tip, double size, Color color) {
  const double length = glm::distance(tail, tip);
  const Pixel back = length > 0 ? (tail - tip) / length * std::min(0.3 * size, 0.55 * length) : Pixel(0);
  const Pixel side = 0.55 * Pixel(-back.y, back.x);
  const double width = std::max(1.4, size / 14);
  for (const auto& [stroke, ink] : {std::pair(width + 1.6, arrow_outline), std::pair(width, color)}) {
    for (const Pixel& from : {tail, tip + back + side, tip + back - side}) view.line(from, tip, stroke, ink);
  }
}

}  // namespace

void draw_arrows(Canvas& view, const Scene& scene, const DisplaySettings& settings, const Grid& grid) {
  const ArrowLattice lattice = projection_of(grid, settings) == Projection::slice
                                   ? slice_lattice(Slice(grid, settings, view.size()))
                                   : camera_lattice(grid, Camera(grid, settings, view.size()));
  std::vector<Vec3> points;
  std::vector<glm::vec4> indices;
  for (const Vec3& point : lattice.points) {
    const std::optional<Vec3> index = scene.index_at(point);
    if (!index) continue;
    points.push_back(point);
    indices.emplace_back(*index, 0);
  }
  const std::vector<float> amplitudes = scene.power.sample(indices);
  const double range = settings.velocity_range.value_or(default_velocity_range);
  const VoxelBox box = scene.envelope.grid().box();
  for (std::size_t at = 0; at < points.size(); ++at) {
    if (!is_flowing(amplitudes[at], settings.flow_level)) continue;
    const glm::ivec3 nearest =
        glm::clamp(glm::ivec3(glm::round(glm::vec3(indices[at]))), glm::ivec3(0), box.counts - 1);
    const Vec3 velocity = glm::make_vec3(&scene.vectors->at(3 * box.voxel(nearest)));
    const double speed = glm::length(velocity);
    if (!std::isfinite(speed)) continue;
    const Vec3 half = velocity / std::max(speed, range) * (0.6 * lattice.spacing);
    const double size =
        glm::distance(lattice.pixel(points[at]), lattice.pixel(points[at] + Vec3(0, 0, lattice.spacing)));
    draw_arrow(view, lattice.pixel(points[at] - half), lattice.pixel(points[at] + half),
               std::clamp(size, 14.0, 60.0),
               speed_palette().at(std::lround(255 * std::min(speed / range, 1.0))));
  }
}

}  // namespace glbeam::render
