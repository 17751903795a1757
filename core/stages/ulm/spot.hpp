#pragma once

#include <cstddef>
#include <glm/vec3.hpp>

namespace glbeam {

/// A bubble in one frame.
struct Spot {
  std::size_t frame = 0;
  glm::vec3 index{0};  ///< Fractional, along the indices of a SpotSearch.
  float level_db = 0;  ///< Of its brightest voxel.

  bool operator==(const Spot&) const = default;
};

}  // namespace glbeam
