// The pipeline in float64 on the CPU, plain enough to check by eye. Every kernel is tested against it.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/model/recipe.hpp"
#include "core/schemes/receiver_list.hpp"

namespace glbeam::reference {

using Trace = std::vector<Complex>;

/// The traces of a frame, indexed [channel][event].
using Traces = std::vector<std::vector<Trace>>;

/// One channel's events, after the channel map, the contrast sum and decoding. Non-finite numbers count as 0.
std::vector<Trace> decode_channel(const RawLayout& layout, Decode decode, std::span<const std::byte> frame,
                                  int channel, const DecodeMatrix& matrix = {});

Trace apply_filter(const Filter& filter, const Sampling& sampling, const Trace& trace);

/// Decodes, filters and weights one channel, or a whole frame.
std::vector<Trace> front_end(const Recipe& recipe, std::span<const std::byte> frame, int channel);
Traces front_end(const Recipe& recipe, std::span<const std::byte> frame);

/// `trace` at a fractional `index`, or 0 where that needs a sample that the trace lacks.
Complex interpolate(const Trace& trace, double index, Interpolation interpolation);

/// The beamformed value at any point.
Complex beamform(const Recipe& recipe, const Traces& traces, const Vec3& point);

/// The same with another interpolation than the recipe's.
using Interpolator = std::function<Complex(const Trace& trace, double index)>;
Complex beamform(const Recipe& recipe, const Traces& traces, const Vec3& point, const Interpolator& value_at);

/// One receiver's sum over the transmits, without the window, and that window. Both are 0 outside it.
struct DelayedChannel {
  Complex value;
  double weight = 0;
};
std::vector<DelayedChannel> delayed_channels(const Recipe& recipe, const Traces& traces, const Vec3& point,
                                             const ReceiverList& receivers);

/// The beamformed values on the recipe's grid.
std::vector<Complex> beamform(const Recipe& recipe, std::span<const std::byte> frame);

}  // namespace glbeam::reference
