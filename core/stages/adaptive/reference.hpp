// The adaptive beamformers in float64. docs/adaptive.md has their formulas.
#pragma once

#include "core/stages/beamform/reference.hpp"

namespace glbeam {

/// For an aperture of so many receivers.
int subarray_length(const Adaptive& adaptive, int receivers);
int lag_count(const Recipe& recipe, int receivers);

namespace reference {

/// On the recipe's grid. A coherence is the real part.
std::vector<Complex> adaptive_image(const Recipe& recipe, const Traces& traces);

}  // namespace reference
}  // namespace glbeam
