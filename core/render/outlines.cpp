#include "core/render/outlines.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/render/colors.hpp"
#include "core/render/grid_frame.hpp"

namespace glbeam::render {
namespace {

constexpr Color box_color{150, 158, 174, 170};
constexpr Color crossing_color{210, 215, 225, 90};

/// Where a line from a point inside the grid leaves it.
Vec3 exit_point(const GridFrame& frame, const Vec3& point, const Vec3& direction) {
  const Vec3 start = frame.index(point);
  const Vec3 shift = frame.index_shift(direction);
  double reach = HUGE_VAL;
  for (int index = 0; index < 3; ++index) {
    if (std::abs(shift[index]) < 1e-9 * glm::length(shift)) continue;
    reach = std::min(reach, ((shift[index] > 0 ? frame.last()[index] : 0) - start[index]) / shift[index]);
  }
  return point + direction * reach;
}

}  // namespace

std::vector<OutlineSegment> outline_segments(const Grid& grid, const std::vector<Plane>& planes,
                                             const Camera& camera, double width) {
  std::vector<OutlineSegment> segments;
  const auto add = [&](const Vec3& from, const Vec3& to, Color color, double weight) {
    segments.push_back(
        {.ends = glm::vec4(camera.pixel(from), camera.pixel(to)),
         .nearness = glm::vec2(camera.distance / camera.depth(from), camera.distance / camera.depth(to)),
         .color = std::bit_cast<unsigned>(color),
         .width = static_cast<float>(width * weight)});
  };

  if (grid.dimensions() == 3) {
    const std::array<Vec3, 8> corners = corners_of(grid);
    for (const int bit : {1, 2, 4}) {
      for (int corner = 0; corner < 8; ++corner) {
        if ((corner & bit) == 0) add(corners[corner], corners[corner | bit], box_color, 1);
      }
    }
  }
  if (planes.size() == 3) {
    const GridFrame frame(grid);
    for (const Plane& plane : planes) {
      add(exit_point(frame, plane.point, -plane.normal()), exit_point(frame, plane.point, plane.normal()),
          crossing_color, 1);
    }
  }
  for (std::size_t plane = 0; plane < planes.size(); ++plane) {
    const std::vector<Vec3> corners = planes[plane].outline(grid);
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
      add(corners[corner], corners[(corner + 1) % corners.size()], plane_colors.at(plane), 1.5);
    }
  }
  return segments;
}

}  // namespace glbeam::render
