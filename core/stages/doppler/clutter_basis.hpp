#pragma once

#include <functional>
#include <vector>

#include "core/model/geometry.hpp"

namespace glbeam {

/// Orthonormal series of frames. A clutter filter subtracts each voxel's projection on the first few.
struct ClutterBasis {
  int frames = 0;
  std::vector<Complex> vectors;         ///< One after the other.
  std::vector<double> singular_values;  ///< Of the ensemble, all of them, falling; none for polynomials.

  [[nodiscard]] int size() const { return frames == 0 ? 0 : static_cast<int>(vectors.size()) / frames; }
};

/// Of degrees 0 to `count` - 1.
ClutterBasis polynomial_basis(int frames, int count);

/// The strongest temporal singular vectors, as many as `count` says once it has seen the values. Of `gram`,
/// which is row by row, it reads the lower triangle.
ClutterBasis singular_basis(const std::vector<Complex>& gram, int frames,
                            const std::function<int(const std::vector<double>& values)>& count);

/// How many falling values come before the one that lies furthest under a straight fall in dB.
int knee_of(const std::vector<double>& values);

}  // namespace glbeam
