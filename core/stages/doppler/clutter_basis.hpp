#pragma once

#include <vector>

#include "core/model/geometry.hpp"

namespace glbeam {

/// Orthonormal series of frames. A clutter filter subtracts each voxel's projection on the first few.
struct ClutterBasis {
  int frames = 0;
  std::vector<Complex> vectors;         ///< One after the other.
  std::vector<double> singular_values;  ///< Of the ensemble, all of them, falling; none for polynomials.

  [[nodiscard]] int size() const { return frames == 0 ? 0 : static_cast<int>(vectors.size()) / frames; }

  /// The first `count` vectors.
  [[nodiscard]] std::vector<Complex> leading(int count) const;
  /// For each of `count` frames from `first` on, the vector whose inner product with a voxel's series is that
  /// frame with `cutoff` components removed.
  [[nodiscard]] std::vector<Complex> filters(int cutoff, int first, int count) const;
};

/// Of degrees 0 to `count` - 1.
ClutterBasis polynomial_basis(int frames, int count);

/// The `count` strongest temporal singular vectors. Of `gram`, which is row by row, it reads the lower
/// triangle.
ClutterBasis singular_basis(const std::vector<Complex>& gram, int frames, int count);

}  // namespace glbeam
