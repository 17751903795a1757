// Cuts a grid into ranges of depth. Boxes near the probe need more virtual elements, so each has its own
// merges.
#pragma once

#include "core/stages/factorized/schedule.hpp"

namespace glbeam::factorized {

struct ScheduledSlab {
  Survey survey;
  std::vector<Level> levels;
  double seconds = 0;
};

/// They cover the grid.
std::vector<ScheduledSlab> scheduled_slabs(const Grid& grid, const Aperture& aperture, const Band& band,
                                           const KernelShape& shape);

}  // namespace glbeam::factorized
