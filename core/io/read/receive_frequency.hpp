// Which echoes a recording is of: those at the transmit frequency, or a harmonic.
#pragma once

#include <span>

#include "core/io/read/reader.hpp"
#include "core/schemes/sequence.hpp"

namespace glbeam::io {

/// Whether some pulses are the inverse of others, and if so how their echoes were stored.
enum class Inversion { none, apart, summed };

/// What a file states, in Hz; 0 where it does not.
struct StatedFrequencies {
  double receive = 0;
  double transmit = 0;
  /// Whether `receive` may be no more than a quarter of the sampling rate, as on a Verasonics scanner.
  bool follows_rate = false;
  double probe = 0;
  double probe_band_top = 0;
  Inversion inversion = Inversion::none;
};

/// Whether some events drive all their elements with one sign, and others all with the other.
bool has_both_polarities(std::span<const ListedEvent> events);

/// Sets the pulse's receive and transmit frequencies, and notes any warning and how to choose otherwise.
void set_frequencies(const StatedFrequencies& stated, const Settings& settings, Recording& recording);

}  // namespace glbeam::io
