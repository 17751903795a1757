// A look is the image from some transmits and one side of the receive aperture. A motion d turns its phase by
// -dot(k, d). The wave vector k is measured, from the same image a small shift away, and not taken from the
// geometry: echoes are not equally strong across an aperture, nor at every frequency.
#pragma once

#include "core/model/recipe.hpp"

namespace glbeam {

struct Looks {
  std::vector<Recipe> recipes;
  bool sees_x = false;  ///< Whether they differ along x, and so tell that part of a motion.
  bool sees_y = false;
  double shift = 0;  ///< An eighth of a wavelength, over which no phase wraps.

  /// The look itself, then shifted along z, and then along those of x and y that are seen.
  [[nodiscard]] std::vector<Recipe> layers(std::size_t look) const;
};

/// Throws an InputError if the probe cannot see a vector.
Looks looks_of(const Recipe& recipe, double center_frequency);

/// How many voxels along each index lie within `radius` of one in the middle of the grid.
glm::ivec3 smoothing_reach(const Grid& grid, double radius);

}  // namespace glbeam
