#pragma once

#include "core/model/recipe.hpp"
#include "generated/beamform_settings.hpp"

namespace glbeam {

/// Makes every automatic choice. `grid`, if given, replaces the axes of the settings: it may be tilted.
/// Throws an InputError if the settings do not suit the acquisition. Cheap enough to call for every frame.
Recipe resolve(const Acquisition& acquisition, const BeamformSettings& settings,
               const std::optional<Grid>& grid = std::nullopt);

/// `settings` with the automatic choices written in, so that they give the same image in a later release.
BeamformSettings resolved_settings(const Acquisition& acquisition, const BeamformSettings& settings);

}  // namespace glbeam
