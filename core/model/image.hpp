#pragma once

#include <complex>
#include <span>
#include <vector>

#include "core/model/grid.hpp"

namespace glbeam {

/// What a voxel holds: `echo` is a complex float, the others one float.
enum class Quantity { echo, power, velocity };

struct ImageShape {
  Grid grid;
  Quantity quantity = Quantity::echo;

  [[nodiscard]] std::size_t floats() const { return grid.voxels() * (quantity == Quantity::echo ? 2 : 1); }
  [[nodiscard]] std::size_t bytes() const { return floats() * sizeof(float); }
  bool operator==(const ImageShape&) const = default;
};

/// One beamformed frame in host memory.
struct Image {
  ImageShape shape;
  std::vector<float> values;

  [[nodiscard]] std::complex<float> echo(std::size_t voxel) const {
    return {values[2 * voxel], values[2 * voxel + 1]};
  }
};

}  // namespace glbeam
