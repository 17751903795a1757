// Undoing a transmit code: each decoded event is a weighted sum of the recorded ones.
#pragma once

#include <vector>

#include "generated/model.hpp"

namespace glbeam {

/// Indexed [decoded event][recorded event]. The two counts may differ.
using DecodeMatrix = std::vector<std::vector<double>>;

inline int decoded_events(const DecodeMatrix& matrix, int recorded_events) {
  return matrix.empty() ? recorded_events : static_cast<int>(matrix.size());
}

/// The weight of each recorded event in one decoded event. `matrix` is used only for `Decode::matrix`.
std::vector<double> decoding_weights(Decode decode, const DecodeMatrix& matrix, int recorded_events,
                                     int decoded);

}  // namespace glbeam
