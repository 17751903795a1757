#pragma once

#include "core/render/envelope.hpp"

namespace glbeam::render {

struct PercentileQuery {
  /// The result is the value with this share of the others before it in order, rounded down.
  unsigned per_million = 500000;
  /// In octaves, as a plane over the indices. A sector's is foreshortened as z is: to a line's part along z.
  glm::vec4 gain{0};
  /// Counts only where this envelope, on the same grid, is above `mask_floor`.
  const Envelope* mask = nullptr;
  float mask_floor = 0;
};

/// All zeros if nothing counted.
struct Percentile {
  float value = 0;
  float peak = 0;
  std::size_t peak_voxel = 0;  ///< The first that has the peak.
  std::size_t voxels = 0;      ///< How many counted.
};

/// An exact percentile of an envelope's magnitudes, by radix selection. Zeros do not count: they are where no
/// aperture reached. Waits for the GPU.
Percentile find_percentile(const Device& device, const Envelope& envelope, const PercentileQuery& query);

}  // namespace glbeam::render
