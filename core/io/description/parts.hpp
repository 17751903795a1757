// The parts of a description, each read from its tables.
#pragma once

#include "core/io/description/section.hpp"
#include "core/io/read/reader.hpp"
#include "core/model/probe.hpp"

namespace glbeam::io {

/// From [data]: the array in `file` and what its axes count.
Samples described_samples(Section& data, const std::filesystem::path& file);

/// From [data]: the frames, with stacked events, the channel map and the contrast.
Frames described_frames(Section& data, const Samples& samples);

/// From [probe] and [transmit]: sets the recording's groups, code and scheme.
void describe_geometry(Section& probe, Section& transmit, Recording& recording);

/// The same for a row-column probe.
void describe_row_column(Section& probe, Section& transmit, Recording& recording);

/// Times a plane or focused wave as `transmit.time_zero` says, which is asked for only where it matters.
Transmit described_timing(Section& transmit, Transmit wave, std::span<const Element> active,
                          double sound_speed);

}  // namespace glbeam::io
