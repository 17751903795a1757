#pragma once

#include <optional>
#include <vector>

#include "core/io/container/node.hpp"

namespace glbeam::io::verasonics {

/// A TW struct.
struct Waveform {
  explicit Waveform(const NodePtr& waveform);

  /// Of each of a TX struct's `count` elements: -1 where this pulse is the inverse of `first`'s, or else 1.
  [[nodiscard]] std::vector<double> polarities(const Waveform& first, std::size_t count) const;

  std::string path;
  std::vector<double> peaks;  ///< In periods of Trans.frequency: none, one, or one for each element.
  double frequency = 0;       ///< In Hz, as it was programmed; 0 for a list of states.
  double estimated_frequency = 0;
  bool coded = false;  ///< A chirp or a phase code.
  std::vector<double>
      signs;  ///< Of the first half cycle, as it was programmed: none, one, or one for each element.
  std::vector<double> shape;  ///< Simulated by the scanner, for the types that have no `signs`.
};

}  // namespace glbeam::io::verasonics
