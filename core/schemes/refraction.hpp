// From the medium, the lens and the element delays that were stated to what a recipe has.
#pragma once

#include "core/model/recipe.hpp"
#include "generated/beamform_settings.hpp"

namespace glbeam {

/// The user's, or else the source's.
const Medium& stated_medium(const Acquisition& acquisition, const BeamformSettings& settings);

/// Whether its speeds lie so far from the programmed one that what is insonified has another shape.
bool bends_strongly(const Medium& medium, double sound_speed);

/// Nothing if paths are straight. Throws an InputError for what does not go together.
std::optional<Refraction> resolve_refraction(const Acquisition& acquisition,
                                             const BeamformSettings& settings);

/// What the extra time of a source's lens must change by: a refracted one has none, and a fixed one takes the
/// place of the medium's first layer.
double lens_correction(const Acquisition& acquisition, const BeamformSettings& settings,
                       const Refraction& refraction);

/// Makes the echoes of all transmits later by `time` for each passage through the probe's face.
void add_lens_delay(std::vector<Group>& groups, double time);

}  // namespace glbeam
