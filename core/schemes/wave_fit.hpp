#pragma once

#include <vector>

#include "core/model/acquisition.hpp"

namespace glbeam {

/// Fits each of the acquisition's transmits in `groups` that came from element delays again, to the wave that
/// those delays make at `sound_speed`. Afterwards only a `Wave::delays` has firings.
void refit_waves(std::vector<Group>& groups, const Acquisition& acquisition, double sound_speed);

/// For a transmit with firings: what was added to its time zero after the fit, such as a lens delay.
double delay_since_fit(const Transmit& transmit, double sound_speed);

}  // namespace glbeam
