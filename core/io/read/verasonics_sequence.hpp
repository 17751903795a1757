// What a Verasonics workspace fired and stored, from its Event, TX, TW and Receive structs.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/io/read/verasonics_waveform.hpp"

namespace glbeam::io::verasonics {

/// A TX struct. Lists are as long as the probe, or as its active aperture.
struct Emission {
  std::vector<double> delays;  ///< In periods of Trans.frequency.
  std::vector<double> weights;
  std::size_t aperture = 0;                  ///< Of a multiplexer, from 1.
  std::shared_ptr<const Waveform> waveform;  ///< Null if the workspace has no TW.

  bool operator==(const Emission&) const = default;
};

/// What must agree for acquisitions to be beamformed together.
struct Kind {
  std::size_t buffer = 0;  ///< From 1.
  std::size_t samples = 0;
  std::string sample_mode;
  double rate = 0;
  double demodulation_frequency = 0;
  double transmit_frequency = 0;
  bool passive = false;

  bool operator==(const Kind&) const = default;
};

/// One transmit, and the rows of the buffer that hold its echoes.
struct Shot {
  std::optional<Emission> emission;
  std::vector<double> weights;  ///< Of the receivers; empty for all.
  std::size_t aperture = 0;
  double start_depth = 0;  ///< In wavelengths.
  std::size_t first_row = 0;
  std::size_t event = 0;          ///< Its place in the Event list.
  std::vector<Shot> accumulated;  ///< Those whose echoes the scanner added to the same rows.

  /// Not 0 for the receivers that listen, in this shot or in one that is added to it; empty for all.
  [[nodiscard]] std::vector<double> listeners() const;
  [[nodiscard]] bool repeats(const Shot& other) const {
    return emission == other.emission && weights == other.weights && aperture == other.aperture &&
           start_depth == other.start_depth &&
           std::ranges::equal(accumulated, other.accumulated, &Shot::repeats);
  }
};

/// The shots of one kind in a frame of a buffer, in the order of their rows.
struct Sequence {
  Kind kind;
  std::vector<Shot> shots;
  /// The shots repeat after this many, as in a Doppler ensemble.
  std::size_t period = 0;
  /// The event that starts the buffer's next frame, if there is one.
  std::optional<std::size_t> next_frame_event;
  /// A frame whose transmits differ from the first's, from 1.
  std::optional<std::size_t> unlike_frame;
};

std::vector<Sequence> read_sequences(const NodePtr& root);

/// The time from one repetition to the next, if every acquisition between them has a `timeToNextAcq`.
std::optional<double> repetition_period(const NodePtr& root, const Sequence& sequence);

}  // namespace glbeam::io::verasonics
