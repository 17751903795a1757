// The parts of a description, each read from its tables.
#pragma once

#include "core/io/description/section.hpp"
#include "core/io/read/reader.hpp"
#include "core/schemes/probe.hpp"

namespace glbeam::io {

/// From [data]: the array in `file` and what its axes count.
Samples described_samples(Section& data, const std::filesystem::path& file);

struct DescribedData {
  Frames frames;
  /// The element that each channel heard in each event; empty if element k is always on channel k.
  std::vector<std::vector<int>> receive_elements;
  /// The number of each event, where a list of traces gives them.
  std::vector<int> event_numbers;
  std::vector<std::string> notes;
};

/// Which element fires in each of the events with these numbers, if their traces are reciprocal; otherwise
/// empty.
using ReciprocalSenders = std::function<std::vector<int>(const std::vector<int>& event_numbers)>;

/// From [data]: the frames, with stacked events, the channel map, the contrast, and which element heard what.
DescribedData described_data(Section& data, const Samples& samples, const ReciprocalSenders& senders);

/// From [transmit]: the element that fires in each event, if its type is "elements"; otherwise empty.
std::vector<int> described_senders(Section& transmit, const std::vector<int>& event_numbers);

/// From [probe] and [transmit]: sets the recording's groups, code and scheme.
void describe_geometry(Section& probe, Section& transmit, const DescribedData& data, Recording& recording);

/// The same for a row-column probe.
void describe_row_column(Section& probe, Section& transmit, Recording& recording);

/// From [medium], which `top` must have.
Medium described_medium(Section& top);

/// Times a plane or focused wave as `transmit.time_zero` says, which is asked for only where it matters.
Transmit described_timing(Section& transmit, Transmit wave, std::span<const Element> active,
                          double sound_speed);

}  // namespace glbeam::io
