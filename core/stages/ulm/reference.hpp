// Detection and localization in float64, written for plainness. Linking and drawing are on the host anyway.
#pragma once

#include <vector>

#include "core/stages/ulm/recipe.hpp"

namespace glbeam::reference {

/// The fractional indices of one frame's bubbles, in the order of their brightest voxels.
std::vector<Vec3> find_spots(const SpotSearch& search, const std::vector<double>& amplitudes);

}  // namespace glbeam::reference
