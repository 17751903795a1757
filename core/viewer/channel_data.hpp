// One event's traces, for looking at. Needs no GL.
#pragma once

#include <span>
#include <vector>

#include "core/model/acquisition.hpp"

namespace glbeam {

/// A trace for each channel, after the channel map.
using EventTraces = std::vector<std::vector<Complex>>;

struct ChannelData {
  EventTraces recorded;
  EventTraces decoded;  ///< Empty if there is nothing to decode.
};

ChannelData channel_data(const Acquisition& acquisition, Decode decode, std::span<const std::byte> frame,
                         int event);

/// Mean power over overlapping Hann windows, in dB, at `bins` frequencies from `first` to `last` cycles a
/// sample. A complex tone of magnitude 1 gives 0 dB.
std::vector<double> spectrum_db(std::span<const Complex> trace, double first, double last, int bins);

}  // namespace glbeam
