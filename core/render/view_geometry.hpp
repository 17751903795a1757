// Where the world lies in a picture. Needs no GL, and agrees with what the Renderer draws. Every grid
// here is a box, such as that of `Renderer::shape`.
#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <optional>
#include <vector>

#include "core/model/grid.hpp"
#include "core/render/ruler.hpp"
#include "generated/display_settings.hpp"

namespace glbeam::render {

/// From a picture's top left corner, so the centre of its first pixel is (0.5, 0.5).
using Pixel = glm::dvec2;

enum class Projection { curve, slice, camera };

/// A line or a point is always a curve, and a plane in any 3-D view is that plane seen by the camera.
Projection projection_of(const Grid& grid, const DisplaySettings& settings);

/// Where the slices cross: at the middle of the grid where the settings do not say, and never outside it.
Vec3 crosshair(const Grid& grid, const DisplaySettings& settings);
void set_crosshair(DisplaySettings& settings, const Vec3& point);

/// A plane, with the directions in which a picture shows it.
struct Plane {
  Vec3 point{0};
  Vec3 right{1, 0, 0};
  Vec3 down{0, 0, 1};

  /// A volume's turned and tilted slice through the crosshair. A flat grid has only its own plane.
  static Plane of(const Grid& grid, const DisplaySettings& settings, SlicePlane which);

  [[nodiscard]] Vec3 normal() const { return glm::cross(right, down); }
  /// The corners, in order, of its part within the grid.
  [[nodiscard]] std::vector<Vec3> outline(const Grid& grid) const;
};

/// A plane seen face on, at true aspect. At zoom 1 the grid just fits.
struct Slice {
  Slice(const Grid& grid, const DisplaySettings& settings, glm::ivec2 picture_size);

  [[nodiscard]] Vec3 world(Pixel pixel) const;
  /// Of the nearest point in the plane.
  [[nodiscard]] Pixel pixel(const Vec3& point) const;
  [[nodiscard]] Ruler horizontal() const;
  [[nodiscard]] Ruler vertical() const;
  /// What is in sight of `grid`, with a voxel a pixel, to beamform after a zoom. Nothing if none of it is.
  [[nodiscard]] std::optional<Grid> visible_grid(const Grid& grid) const;

  Plane plane;            ///< Its point is at the picture's centre.
  glm::dvec2 extent{0};   ///< Of the whole grid, rightwards and downwards.
  double pixel_size = 0;  ///< In metres.
  glm::ivec2 size{0};
};

/// A line grid's level against position: the white level at the top, black at the bottom.
struct Curve {
  Curve(const Grid& grid, const DisplaySettings& settings, glm::ivec2 picture_size);

  [[nodiscard]] Vec3 world(double column) const;
  [[nodiscard]] double column(const Vec3& point) const;
  [[nodiscard]] Ruler horizontal() const;

  Vec3 centre{0};
  Vec3 right{0, 0, 1};
  double pixel_size = 0;
  glm::ivec2 size{0};
};

struct PlaneHit {
  SlicePlane plane = SlicePlane::xz;
  Vec3 point{0};
};

/// The perspective of the 3-D views, with depth pointing down.
struct Camera {
  Camera(const Grid& grid, const DisplaySettings& settings, glm::ivec2 picture_size);

  /// From the eye through a pixel; its part along `forward` is 1.
  [[nodiscard]] Vec3 ray(Pixel pixel) const;
  [[nodiscard]] Pixel pixel(const Vec3& point) const;
  [[nodiscard]] double depth(const Vec3& point) const { return glm::dot(point - eye, forward); }
  /// How far along the unit vector `direction` the mouse has moved what it holds at `point`.
  [[nodiscard]] double drag(const Vec3& point, const Vec3& direction, Pixel from, Pixel to) const;

  Vec3 eye{0};
  Vec3 right{0};
  Vec3 down{0};
  Vec3 forward{0};
  double distance = 0;    ///< The depth of the grid's centre.
  double pixel_size = 0;  ///< At that depth.
  Pixel centre{0};        ///< Where the grid's centre is seen.
};

/// The nearest of the planes that the `planes` view shows under a pixel.
std::optional<PlaneHit> pick_plane(const Grid& grid, const DisplaySettings& settings, glm::ivec2 size,
                                   Pixel pixel);

/// Magnifies any view by `factor`, and keeps what is under `pixel` there.
void zoom_about(DisplaySettings& settings, const Grid& grid, glm::ivec2 size, Pixel pixel, double factor);
/// Moves what any view shows by so many pixels.
void pan_by(DisplaySettings& settings, const Grid& grid, glm::ivec2 size, Pixel shift);

}  // namespace glbeam::render
