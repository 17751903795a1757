#pragma once

#include <optional>
#include <span>

#include "core/model/raw_layout.hpp"

namespace glbeam::io {

/// The middle of the echoes' band in a frame, in cycles a sample: from 0 to 0.5, or to 1 for complex samples.
/// Nothing if the frame is silent or its traces are too short to tell.
std::optional<double> estimate_frequency(const RawLayout& layout, std::span<const std::byte> frame);

/// The mean frequency of a frame of complex samples, in cycles a sample: from -0.5 to 0.5.
double mean_frequency(const RawLayout& layout, std::span<const std::byte> frame);

/// Whether one pulse is much like the other with its sign changed.
bool is_inverted(std::span<const double> pulse, std::span<const double> other);

/// Whether a pulse is a chirp or a phase code, which needs compressing.
bool is_coded(std::span<const double> pulse);

/// Where the envelope of a pulse peaks, in samples. `frequency` is its carrier's, in cycles a sample.
double envelope_peak(std::span<const double> pulse, double frequency);

}  // namespace glbeam::io
