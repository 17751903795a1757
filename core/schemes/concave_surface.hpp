// Finds the arc, ring, bowl or panels that a list of positions lies on.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/model/geometry.hpp"

namespace glbeam {

struct ConcaveSurface {
  std::vector<Vec3> normals;  ///< At each position, towards the concave side.
  /// Across the plane of a curve, or along a cylinder; zero for a bowl, which bends both ways.
  Vec3 axis{0};
  double bend = 0;       ///< How far the positions typically lie from a straight line or a plane.
  bool round = false;    ///< Part of a circle, a cylinder or a sphere.
  double roughness = 0;  ///< How far from it the positions typically lie.
};

/// Nothing if the positions are straight, fill an area or a volume, or bend to both sides.
std::optional<ConcaveSurface> concave_surface(std::span<const Vec3> positions);

}  // namespace glbeam
