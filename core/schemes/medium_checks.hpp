// Whether a recipe's medium suits its probe and its grid.
#pragma once

#include "core/model/recipe.hpp"
#include "generated/beamform_settings.hpp"

namespace glbeam {

/// Throws an InputError that names the cause if not.
void check_medium(const Recipe& recipe);

/// Where images through it cannot be trusted.
std::vector<std::string> medium_notes(const Acquisition& acquisition, const BeamformSettings& settings,
                                      const Recipe& recipe);

/// If parts of the grid have a sound speed far from the one that Doppler takes.
std::optional<std::string> velocity_note(const Recipe& recipe);

/// Whether the voxels and the elements lie in one plane of constant y, in which all rays then stay.
bool stays_in_plane(const Recipe& recipe);

}  // namespace glbeam
