// The one description of a recording. A named scheme or a file format is only a function that builds it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/decoding.hpp"
#include "core/model/filter.hpp"
#include "core/model/grid.hpp"
#include "core/model/raw_layout.hpp"
#include "core/model/receiver.hpp"
#include "core/model/transmit.hpp"

namespace glbeam {

/// Every transmit was heard by every receiver. Their trace is decoded event `transmit.event + receiver.event`
/// on `receiver.channel`, and has the product of their weights.
struct Group {
  std::vector<Transmit> transmits;
  std::vector<Receiver> receivers;
  std::optional<ProbeEdges> edges;  ///< Set in a recipe whose window is fitted to them.
  bool operator==(const Group&) const = default;
};

/// A linear sweep between two radio frequencies. Times refer to its middle.
struct Chirp {
  double duration = 0;
  double start_frequency = 0;
  double end_frequency = 0;
  bool operator==(const Chirp&) const = default;
};

struct Pulse {
  double center_frequency = 0;      ///< Of the echoes that are imaged: the receive frequency.
  std::optional<double> bandwidth;  ///< Of the echoes at -6 dB, in Hz, if known.
  std::optional<Chirp> chirp;       ///< As the echoes have it.
  /// If known. In harmonic imaging it lies far from the centre frequency, and the filter must reject it.
  std::optional<double> transmit_frequency;

  /// Whether the echoes are a harmonic or subharmonic. A probe's own band can shift them by up to a half.
  [[nodiscard]] bool is_harmonic() const {
    const double ratio = center_frequency / transmit_frequency.value_or(center_frequency);
    return ratio > 1.7 || ratio < 0.55;
  }
  bool operator==(const Pulse&) const = default;
};

/// A layer of even thickness on the probe's face. The transmits' times have its `extra_time` each way.
struct Lens {
  double thickness = 0;
  double sound_speed = 0;
  double extra_time = 0;
};

/// Choices that a source makes in place of the automatic ones. The user's settings override them.
struct Preferences {
  std::optional<Grid> grid;
  std::optional<double> f_number;
  std::optional<Filter> filter;
  std::optional<Interpolation> interpolation;
  std::optional<Beamformer> beamformer;
  std::optional<bool> transmit_apodization;
};

/// The settings that a reader looks at for this file, as where it lacks a value. Delays may follow from them,
/// so it must be opened again when they change.
struct ReaderInputs {
  bool sound_speed = false;
  bool center_frequency = false;
};

struct Acquisition {
  std::string scheme;  ///< For people only, such as "FORCES"; nothing may depend on it.
  RawLayout raw;
  Sampling sampling;
  Pulse pulse;
  Decode code = Decode::none;  ///< A Hadamard code has order `raw.events`.
  std::vector<Group> groups;
  double sound_speed = 0;
  std::optional<double> frame_rate;  ///< Of whole frames, all events included.
  Preferences preferences;
  std::vector<std::string> notes;  ///< What the user should be told, such as a value that was estimated.
  /// What probably makes the images wrong, and is told so that it cannot be missed.
  std::vector<std::string> warnings;
  DecodeMatrix decode_matrix;  ///< For `Decode::matrix`.
  ReaderInputs reader_inputs;
  Medium medium;
  std::optional<Lens> lens;
  std::size_t acquisitions_in_file = 1;
};

/// Throws an InputError that names the first thing that is inconsistent or past a limit.
void validate(const Acquisition& acquisition);
void validate(const RawLayout& layout);
void validate(const Grid& grid);

}  // namespace glbeam
