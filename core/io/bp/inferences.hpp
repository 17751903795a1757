// What a file leaves unsaid, or says against itself. The user is told of each guess.
#pragma once

#include "core/io/bp/parameters.hpp"

namespace glbeam::io::bp {

void infer_frame_rate(Parameters& parameters, double ensemble_interval, double acquisition_duration);

/// For parameters that are otherwise complete. `lines` are the numbers of columns and rows, or 0.
void infer_unstated(Parameters& parameters, bool pulse_inversion,
                    const std::array<std::uint32_t, 2>& lines = {});

}  // namespace glbeam::io::bp
