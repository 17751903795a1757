// Any box or filter as the settings that give it again.
#pragma once

#include "core/model/filter.hpp"
#include "core/model/grid.hpp"
#include "generated/beamform_settings.hpp"

namespace glbeam {

/// The same points of a box, with their indices in the order of x, y and z.
void set_grid(BeamformSettings& settings, const Grid& grid);

void set_filter(BeamformSettings& settings, const Filter& filter);

}  // namespace glbeam
