// Finds the code in a sequence's transmit weights, and how to undo it; see docs/acquisitions.md.
#pragma once

#include <string>
#include <vector>

#include "core/schemes/sequence.hpp"

namespace glbeam {

struct DecodedWave {
  Transmit transmit;               ///< With its decoded event and its weight.
  std::size_t recorded_event = 0;  ///< One of those that it is decoded from, which share their receivers.
};

struct DecodedSequence {
  Decode code = Decode::none;
  DecodeMatrix matrix;
  std::vector<DecodedWave> waves;
  std::vector<std::string> notes;
};

/// Each event must have a time and a weight for each element, NaN and 0 for those that are off.
DecodedSequence decode_sequence(const std::vector<ListedEvent>& events, const std::vector<Receiver>& elements,
                                const Pulse& pulse, const WaveFitter& fit);

}  // namespace glbeam
