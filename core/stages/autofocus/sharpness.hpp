#pragma once

#include "core/graph/stage.hpp"

namespace glbeam {

/// The mean fourth power of an echo image's envelope. Waits for the GPU.
double measure_sharpness(Executor& executor, const Field& image);

}  // namespace glbeam
