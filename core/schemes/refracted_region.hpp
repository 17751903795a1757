#pragma once

#include "core/model/medium.hpp"
#include "core/schemes/region.hpp"

namespace glbeam {

/// The box, along x, y and z, that holds what was insonified and recorded through a medium.
Extent refracted_extent(const Coverage& coverage, const Refraction& refraction);

}  // namespace glbeam
