#include "core/render/view_geometry.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

#include "core/render/grid_frame.hpp"

namespace glbeam::render {
namespace {

/// The span of a picture of a single point.
constexpr double point_extent = 1e-3;

/// In radii of the grid: far enough for edges to look nearly parallel, near enough to tell front from back.
constexpr double camera_distance = 4;

/// Depth points down wherever the plane has any; otherwise elevation does.
Plane own_plane(const Grid& grid) {
  const Grid flat = squeezed(grid);
  const Vec3 normal = glm::normalize(glm::cross(flat.edges[0], flat.edges[1]));
  const Vec3 down =
      glm::normalize(across(std::abs(normal.z) < 0.999 ? Vec3(0, 0, 1) : Vec3(0, 1, 0), normal));
  return {centre_of(grid), towards_positive(glm::cross(down, normal)), down};
}

Pixel middle_of(glm::ivec2 size) { return Pixel(size) / 2.0; }

double pixel_size_of(const Grid& grid, const DisplaySettings& settings, glm::ivec2 size) {
  switch (projection_of(grid, settings)) {
    case Projection::curve:
      return Curve(grid, settings, size).pixel_size;
    case Projection::slice:
      return Slice(grid, settings, size).pixel_size;
    default:
      return Camera(grid, settings, size).pixel_size;
  }
}

}  // namespace

Projection projection_of(const Grid& grid, const DisplaySettings& settings) {
  if (grid.dimensions() < 2) return Projection::curve;
  return settings.view == View::slice ? Projection::slice : Projection::camera;
}

Vec3 crosshair(const Grid& grid, const DisplaySettings& settings) {
  const Vec3 centre = centre_of(grid);
  const Vec3 point(settings.slice_x.value_or(centre.x), settings.slice_y.value_or(centre.y),
                   settings.slice_z.value_or(centre.z));
  const GridFrame frame(grid);
  if (grid.dimensions() == 3 && frame.contains(point)) return point;
  return frame.world(glm::clamp(frame.index(point), Vec3(0), frame.last()));
}

void set_crosshair(DisplaySettings& settings, const Vec3& point) {
  settings.slice_x = point.x;
  settings.slice_y = point.y;
  settings.slice_z = point.z;
}

Plane Plane::of(const Grid& grid, const DisplaySettings& settings, SlicePlane which) {
  if (grid.dimensions() == 2) return own_plane(grid);
  const double turn = glm::radians(settings.slice_turn);
  const double tilt = glm::radians(settings.slice_tilt);
  const Vec3 x(std::cos(turn), std::sin(turn), 0);
  const Vec3 turned_y(-x.y, x.x, 0);
  const Vec3 y = turned_y * std::cos(tilt) + Vec3(0, 0, std::sin(tilt));
  const Vec3 z = glm::cross(x, y);
  return {crosshair(grid, settings), which == SlicePlane::yz ? y : x, which == SlicePlane::xy ? y : z};
}

std::vector<Vec3> Plane::outline(const Grid& grid) const {
  const std::array<Vec3, 8> box = corners_of(squeezed(grid));
  if (grid.dimensions() < 3) return {box[0], box[1], box[3], box[2]};

  const double tolerance = 1e-9 * glm::distance(box.front(), box.back());
  std::vector<Vec3> corners;
  for (int corner = 0; corner < 8; ++corner) {
    const double height = glm::dot(box[corner] - point, normal());
    if (std::abs(height) <= tolerance) {
      corners.push_back(box[corner]);
      continue;
    }
    for (const int bit : {1, 2, 4}) {
      const double other = glm::dot(box[corner | bit] - point, normal());
      if (std::abs(other) > tolerance && height * other < 0) {
        corners.push_back(glm::mix(box[corner], box[corner | bit], height / (height - other)));
      }
    }
  }
  Vec3 middle(0);
  for (const Vec3& corner : corners) middle += corner / static_cast<double>(corners.size());
  const auto angle = [&](const Vec3& corner) {
    return std::atan2(glm::dot(corner - middle, down), glm::dot(corner - middle, right));
  };
  std::sort(corners.begin(), corners.end(),
            [&](const Vec3& a, const Vec3& b) { return angle(a) < angle(b); });
  return corners;
}

Slice::Slice(const Grid& grid, const DisplaySettings& settings, glm::ivec2 picture_size)
    : plane(Plane::of(grid, settings, settings.slice)),
      extent(extent_along(grid, plane.right), extent_along(grid, plane.down)),
      pixel_size(std::max(extent.x / picture_size.x, extent.y / picture_size.y) / settings.zoom),
      size(picture_size) {
  plane.point += across(centre_of(grid) - plane.point, plane.normal()) + plane.right * settings.pan_right +
                 plane.down * settings.pan_down;
}

Vec3 Slice::world(Pixel pixel) const {
  const Pixel offset = (pixel - middle_of(size)) * pixel_size;
  return plane.point + plane.right * offset.x + plane.down * offset.y;
}

Pixel Slice::pixel(const Vec3& point) const {
  const Vec3 offset = point - plane.point;
  return middle_of(size) + Pixel(glm::dot(offset, plane.right), glm::dot(offset, plane.down)) / pixel_size;
}

Ruler Slice::horizontal() const { return Ruler::between(world({0, 0}), world({size.x, 0})); }

Ruler Slice::vertical() const { return Ruler::between(world({0, 0}), world({0, size.y})); }

std::optional<Grid> Slice::visible_grid(const Grid& grid) const {
  Pixel low(size);
  Pixel high(0);
  for (const Vec3& corner : plane.outline(grid)) {
    low = glm::min(low, pixel(corner));
    high = glm::max(high, pixel(corner));
  }
  low = glm::max(low, Pixel(0));
  high = glm::min(high, Pixel(size));
  const Pixel span = high - low;
  if (span.x < 1 || span.y < 1) return std::nullopt;

  // An upright slice gets the indices that its axes would have.
  const int right_index = nearest_axis(plane.right);
  int down_index = nearest_axis(plane.down);
  if (down_index == right_index) down_index = (right_index + 1) % 3;
  Grid visible{.origin = world(low), .edges = {Vec3(0), Vec3(0), Vec3(0)}};
  visible.edges[right_index] = plane.right * span.x * pixel_size;
  visible.edges[down_index] = plane.down * span.y * pixel_size;
  visible.counts[right_index] = static_cast<int>(std::lround(span.x)) + 1;
  visible.counts[down_index] = static_cast<int>(std::lround(span.y)) + 1;
  return visible;
}

Curve::Curve(const Grid& grid, const DisplaySettings& settings, glm::ivec2 picture_size)
    : size(picture_size) {
  const Vec3 edge = squeezed(grid).edges[0];
  const double length = glm::length(edge);
  if (length > 0) right = towards_positive(edge / length);
  centre = centre_of(grid) + right * settings.pan_right;
  pixel_size = (length > 0 ? length : point_extent) / size.x / settings.zoom;
}

Vec3 Curve::world(double column) const { return centre + right * (column - size.x / 2.0) * pixel_size; }

double Curve::column(const Vec3& point) const {
  return size.x / 2.0 + glm::dot(point - centre, right) / pixel_size;
}

Ruler Curve::horizontal() const { return Ruler::between(world(0), world(size.x)); }

Camera::Camera(const Grid& grid, const DisplaySettings& settings, glm::ivec2 picture_size) {
  const double azimuth = glm::radians(settings.camera_azimuth);
  const double elevation = glm::radians(settings.camera_elevation);
  right = {std::cos(azimuth), -std::sin(azimuth), 0};
  forward = Vec3(right.y, -right.x, 0) * std::cos(elevation) + Vec3(0, 0, std::sin(elevation));
  down = glm::cross(forward, right);

  // Fitting the sphere round the grid keeps the scale steady while the camera moves.
  const Vec3 target = centre_of(grid);
  double radius = 0;
  for (const Vec3& corner : corners_of(grid)) radius = std::max(radius, glm::distance(corner, target));
  if (radius == 0) radius = point_extent;
  distance = camera_distance * radius;
  eye = target - forward * distance;
  const double seen_radius = radius * distance / std::sqrt(distance * distance - radius * radius);
  pixel_size = 2 * seen_radius / std::min(picture_size.x, picture_size.y) / settings.zoom;
  centre = middle_of(picture_size) - Pixel(settings.pan_right, settings.pan_down) / pixel_size;
}

Vec3 Camera::ray(Pixel pixel) const {
  const Pixel slope = (pixel - centre) * pixel_size / distance;
  return forward + right * slope.x + down * slope.y;
}

Pixel Camera::pixel(const Vec3& point) const {
  const Vec3 offset = point - eye;
  return centre +
         Pixel(glm::dot(offset, right), glm::dot(offset, down)) * distance / (depth(point) * pixel_size);
}

double Camera::drag(const Vec3& point, const Vec3& direction, Pixel from, Pixel to) const {
  const Pixel seen = pixel(point + direction * pixel_size) - pixel(point);
  // The floor keeps a direction that points at the eye from turning a small movement into a leap.
  return glm::dot(to - from, seen) / std::max(glm::dot(seen, seen), 0.05) * pixel_size;
}

std::optional<PlaneHit> pick_plane(const Grid& grid, const DisplaySettings& settings, glm::ivec2 size,
                                   Pixel pixel) {
  const Camera camera(grid, settings, size);
  const GridFrame frame(grid);
  const Vec3 ray = camera.ray(pixel);
  std::optional<PlaneHit> nearest;
  for (const SlicePlane which : {SlicePlane::xz, SlicePlane::yz, SlicePlane::xy}) {
    const Plane plane = Plane::of(grid, settings, which);
    const double depth = glm::dot(plane.point - camera.eye, plane.normal()) / glm::dot(ray, plane.normal());
    const Vec3 point = camera.eye + ray * depth;
    if (frame.contains(point) && (!nearest || depth < camera.depth(nearest->point))) nearest = {which, point};
    if (grid.dimensions() < 3) break;
  }
  return nearest;
}

void zoom_about(DisplaySettings& settings, const Grid& grid, glm::ivec2 size, Pixel pixel, double factor) {
  const double before = pixel_size_of(grid, settings, size);
  visit_fields(settings, [&](const SettingInfo& info, auto& /*field*/) {
    if (info.name == "zoom") settings.zoom = std::clamp(settings.zoom * factor, info.min, info.max);
  });
  const Pixel shift = (pixel - middle_of(size)) * (before - pixel_size_of(grid, settings, size));
  settings.pan_right += shift.x;
  settings.pan_down += shift.y;
}

void pan_by(DisplaySettings& settings, const Grid& grid, glm::ivec2 size, Pixel shift) {
  const double pixel_size = pixel_size_of(grid, settings, size);
  settings.pan_right -= shift.x * pixel_size;
  settings.pan_down -= shift.y * pixel_size;
}

}  // namespace glbeam::render
