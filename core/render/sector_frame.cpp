#include "core/render/sector_frame.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/mat3x3.hpp>

#include "core/model/error.hpp"

namespace glbeam::render {
namespace {

// The box holds no values. Its spacing sets the size of a picture and the steps of a ray.
constexpr double most_plane_steps = 4095;
constexpr double most_volume_steps = 511;

}  // namespace

bool can_draw(const Grid& grid) {
  if (!grid.apex) return !grid.points;
  const auto [azimuths, elevations, distances] = grid.counts;
  if (distances == 1) return grid.voxels() == 1;
  return azimuths == 1 || elevations > 1 || grid.origin.y == 0;
}

Grid layout_box(const Grid& grid) {
  if (grid.points) throw InputError("a list of points cannot be drawn or measured; give axes or a sector");
  if (!can_draw(grid)) {
    throw InputError("a sector with {} is curved, and cannot be drawn or measured; write .npy, .mat or .uff",
                     grid.counts[2] == 1 ? "one distance" : "one elevation other than 0");
  }
  if (!grid.apex) return grid;
  if (grid.dimensions() < 2) {
    const Vec3 first = grid.position(0);
    return {first, {Vec3(0), Vec3(0), grid.position(grid.voxels() - 1) - first}, grid.counts};
  }

  // A fan of elevations lies in the plane of its one azimuth.
  const double turn = grid.counts[0] == 1 ? grid.origin.x : 0;
  const glm::dmat3 frame(Vec3(std::cos(turn), 0, -std::sin(turn)), Vec3(0, 1, 0), sector_direction(turn, 0));
  Grid upright = grid;
  upright.apex = Vec3(0);
  upright.origin.x -= turn;
  const auto [low, high] = bounds(upright);

  const double farthest = std::max(grid.origin.z, grid.origin.z + grid.edges[2].z);
  double spacing = std::abs(grid.step(2).z);
  for (int angle = 0; angle < 2; ++angle) {
    if (grid.counts.at(angle) > 1) spacing = std::min(spacing, farthest * std::abs(grid.step(angle)[angle]));
  }
  const Vec3 size = high - low;
  spacing = std::max(spacing, std::max({size.x, size.y, size.z}) /
                                  (grid.dimensions() == 3 ? most_volume_steps : most_plane_steps));
  Grid box{.origin = *grid.apex + frame * low};
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.counts.at(axis) == 1) continue;
    box.edges.at(axis) = frame[axis] * size[axis];
    box.counts.at(axis) = std::max(static_cast<int>(std::lround(size[axis] / spacing)), 1) + 1;
  }
  return box;
}

SectorFrame::SectorFrame(const Grid& sector)
    : apex(sector.apex.value()), first(sector.origin), counts_(sector.box().counts) {
  for (int index = 0; index < 3; ++index) {
    if (counts_[index] > 1) scale[index] = 1 / sector.edges.at(index)[index];
  }
}

Vec3 SectorFrame::fractions(const Vec3& point) const {
  const Vec3 offset = point - apex;
  const Vec3 coordinates(std::atan2(offset.x, offset.z), std::atan2(offset.y, std::hypot(offset.x, offset.z)),
                         glm::length(offset));
  return (coordinates - first) * scale;
}

bool SectorFrame::contains(const Vec3& point) const {
  const Vec3 at = fractions(point);
  return glm::distance(at, glm::clamp(at, 0.0, 1.0)) < 1e-9;
}

Vec3 SectorFrame::index(const Vec3& point) const {
  const Vec3 at = fractions(point) * Vec3(counts_ - 1);
  return counts_.x > 1 && counts_.y > 1 ? at : Vec3(at.x + at.y, at.z, 0);
}

Vec3 position_between(const Grid& grid, const Vec3& index) {
  Grid point{.origin = grid.origin + glm::dmat3(grid.step(0), grid.step(1), grid.step(2)) * index};
  point.apex = grid.apex;
  return point.position(0);
}

}  // namespace glbeam::render
