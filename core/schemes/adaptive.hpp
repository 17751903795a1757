#pragma once

#include "core/model/recipe.hpp"
#include "generated/beamform_settings.hpp"

namespace glbeam {

/// For a recipe whose grid, beamformer and pulse are chosen.
Adaptive resolve_adaptive(const BeamformSettings& settings, const Recipe& recipe);

/// Which of the settings had no effect on an adaptive beamformer.
std::vector<std::string> adaptive_notes(const BeamformSettings& settings, const Recipe& recipe);

}  // namespace glbeam
