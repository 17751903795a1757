#pragma once

#include "core/stages/doppler/clutter_basis.hpp"
#include "core/stages/doppler/recipe.hpp"

namespace glbeam {

/// What a linear filter takes from a voxel's series x: each of `vectors` times the inner product of x with
/// its dual.
struct Clutter {
  int frames = 0;
  std::vector<Complex> vectors;  ///< One after the other, and no more of them than frames.
  std::vector<Complex> duals;

  [[nodiscard]] int size() const { return static_cast<int>(vectors.size()) / frames; }
  /// For each of `count` frames from `first` on, the vector whose inner product with x is that frame,
  /// filtered.
  [[nodiscard]] std::vector<Complex> filters(int first, int count) const;
};

/// Of any filter but the SVD.
Clutter fixed_clutter(const DopplerRecipe& recipe);

/// How many of an ensemble's strongest components go.
int lower_cutoff(const DopplerRecipe& recipe, const ClutterBasis& singular);

/// The vectors that the recipe needs or, if its cut-offs `may_change`, all.
ClutterBasis singular_basis_for(const DopplerRecipe& recipe, const std::vector<Complex>& gram,
                                bool may_change);

/// Whether those are enough for this recipe.
bool suffices(const ClutterBasis& singular, const DopplerRecipe& recipe);

Clutter singular_clutter(const DopplerRecipe& recipe, const ClutterBasis& singular);

}  // namespace glbeam
