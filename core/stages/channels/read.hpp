#pragma once

#include <complex>

#include "core/schemes/receiver_list.hpp"
#include "core/stages/beamform/stage.hpp"

namespace glbeam {

/// Fills `values`, as [voxel of the recipe's grid][one of `receivers`], with the delayed channels of a frame,
/// under their window. Receivers that the recipe leaves out get zeros. False if cancelled.
bool read_channels(Executor& executor, Stage& stage, const Recipe& recipe, std::size_t frame,
                   const ReceiverList& receivers, std::span<std::complex<float>> values,
                   const Progress& progress);

}  // namespace glbeam
