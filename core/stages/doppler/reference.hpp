// Clutter filters, Doppler sums and sharpness in float64 on the CPU.
#pragma once

#include <vector>

#include "core/stages/doppler/recipe.hpp"

namespace glbeam::reference {

/// Beamformed values, indexed [frame][voxel].
using Frames = std::vector<std::vector<Complex>>;

/// `frames` less their clutter. The singular vectors are those of `like`, if given. The cut-off must be
/// stated.
Frames filter_clutter(const DopplerRecipe& recipe, Frames frames, const Frames* like = nullptr);

/// For each voxel, the sum of a[n + lag] conj(b[n]) over the number of frames.
std::vector<Complex> correlation(const Frames& a, const Frames& b, std::size_t lag);

/// Falling.
std::vector<double> singular_values(const Frames& frames);

/// The mean squared magnitude of each voxel.
std::vector<double> doppler_power(const Frames& frames);

/// From the phase of each voxel's lag-one autocorrelation; positive towards the probe.
std::vector<double> doppler_velocity(const DopplerRecipe& recipe, const Frames& frames);

/// The mean fourth power of the envelope.
double sharpness(const std::vector<Complex>& image);

}  // namespace glbeam::reference
