#pragma once

#include <complex>
#include <span>
#include <string>
#include <vector>

#include "core/model/grid.hpp"

namespace glbeam {

/// What a voxel holds, which decides how it is drawn: `echo` is a complex float, `vector` a velocity along x,
/// y and z, and the others one float. An `amplitude` may have a sign. A `coherence` lies between -1 and 1,
/// and only its positive part is drawn. A `density` counts tracks, and a `speed` is theirs, in m/s.
enum class Quantity { echo, power, velocity, amplitude, coherence, vector, density, speed };

struct ImageShape {
  Grid grid;
  Quantity quantity = Quantity::echo;
  std::string name = "echo";  ///< Of the field.

  [[nodiscard]] std::size_t voxel_bytes() const { return bytes() / grid.voxels(); }
  [[nodiscard]] std::size_t parts() const {
    return quantity == Quantity::vector ? 3 : quantity == Quantity::echo ? 2 : 1;
  }
  [[nodiscard]] std::size_t floats() const { return grid.voxels() * parts(); }
  [[nodiscard]] std::size_t bytes() const { return floats() * sizeof(float); }
  bool operator==(const ImageShape&) const = default;
};

/// One beamformed frame in host memory.
struct Image {
  ImageShape shape;
  std::vector<float> values;

  /// A real quantity is the real part.
  [[nodiscard]] std::complex<float> echo(std::size_t voxel) const {
    if (shape.quantity != Quantity::echo) return values[voxel];
    return {values[2 * voxel], values[2 * voxel + 1]};
  }
};

}  // namespace glbeam
