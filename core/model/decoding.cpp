#include "core/model/decoding.hpp"

#include "core/model/hadamard.hpp"

namespace glbeam {

std::vector<double> decoding_weights(Decode decode, const DecodeMatrix& matrix, int recorded_events,
                                     int decoded) {
  if (decode == Decode::matrix) return matrix.at(decoded);
  std::vector<double> weights(recorded_events);
  if (decode == Decode::none) {
    weights.at(decoded) = 1;
    return weights;
  }
  for (int event = 0; event < recorded_events; ++event)
    weights[event] = hadamard_sign(recorded_events, event, decoded) / static_cast<double>(recorded_events);
  return weights;
}

}  // namespace glbeam
