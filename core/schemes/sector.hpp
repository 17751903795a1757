// Sectors: the one that the settings ask for, and the one that a probe scans. `pulse` is the acquisition's,
// with the user's corrections.
#pragma once

#include "core/model/acquisition.hpp"
#include "core/settings/settings.hpp"

namespace glbeam {

bool asks_for_sector(const BeamformSettings& settings);

/// What the settings leave open covers what was insonified and recorded. Throws an InputError if they also
/// describe a box, or if the probe suggests no sector.
Grid chosen_sector(const Acquisition& acquisition, const BeamformSettings& settings, const Pulse& pulse);

/// Writes in the parts of `sector`, from `chosen_sector`, that the settings left open.
void fill_in_sector(BeamformSettings& settings, const Grid& sector);

/// The sector that pictures of a box are cropped to, if any.
std::optional<Grid> cropping_sector(const Acquisition& acquisition, const BeamformSettings& beamform,
                                    const DisplaySettings& display);

}  // namespace glbeam
