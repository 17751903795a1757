#include "core/io/read/receive_frequency.hpp"

#include <cmath>

namespace glbeam::io {
namespace {

bool are_harmonic(double receive, double transmit) {
  return transmit > 0 && Pulse{.center_frequency = receive, .transmit_frequency = transmit}.is_harmonic();
}

// Harmonics are received at the very edge of a probe's band, and oversampling goes beyond it.
bool comes_from_the_rate(const StatedFrequencies& stated) {
  if (!stated.follows_rate || stated.probe == 0) return false;
  const double ratio = stated.receive / stated.probe;
  if (ratio > 0.5 && ratio < 1.5) return false;
  return ratio <= 0.5 || !are_harmonic(stated.receive, stated.transmit) ||
         stated.receive > std::max(1.6 * stated.probe, 1.15 * stated.probe_band_top);
}

bool was_recorded(double frequency, double receive, const Acquisition& acquisition) {
  const double rate = acquisition.sampling.rate;
  if (acquisition.raw.complex) return std::abs(frequency - receive) < 0.3 * rate;
  const bool band_pass = acquisition.sampling.pair_gap != 0 || receive > rate / 2;
  return band_pass ? std::abs(frequency - receive) < 0.15 * rate : frequency < 0.4 * rate;
}

double echo_frequency(const StatedFrequencies& stated, const Acquisition& acquisition) {
  const double sent = stated.transmit > 0 ? stated.transmit : stated.probe;
  if (stated.receive == 0) return sent;
  // Pulse inversion is for the second harmonic, though the receiver is often left at the probe's frequency.
  const double second = 2 * stated.transmit;
  const bool wants_second = stated.inversion == Inversion::summed ||
                            (stated.inversion == Inversion::apart && stated.receive > 1.3 * stated.transmit);
  if (wants_second && second > 0 && was_recorded(second, stated.receive, acquisition))
    return std::abs(stated.receive / second - 1) < 0.14 ? stated.receive : second;
  return comes_from_the_rate(stated) ? sent : stated.receive;
}

void note_frequency_choice(const StatedFrequencies& stated, Recording& recording) {
  const Pulse& pulse = recording.acquisition.pulse;
  const double chosen = pulse.center_frequency / 1e6;
  if (stated.inversion == Inversion::summed) {
    if (pulse.is_harmonic() || stated.transmit == 0) return;
    recording.warn(
        "the echoes of inverted pulses were added, which cancels those at {:g} MHz, and the second harmonic "
        "is outside the recorded band",
        stated.transmit / 1e6);
  } else if (pulse.is_harmonic()) {
    recording.note(
        "this is taken as harmonic imaging at {0:g} MHz; for the echoes at the transmit frequency, give "
        "--center-frequency {1:g}",
        chosen, stated.transmit / 1e6);
  } else if (stated.inversion == Inversion::apart) {
    recording.note(
        "the echoes of inverted pulses are subtracted, to image at {:g} MHz; they are added if "
        "--center-frequency is the second harmonic's",
        chosen);
  } else if (stated.receive > pulse.center_frequency) {
    recording.note(
        "the demodulation frequency is taken to come from oversampling, and the echoes to lie at {:g} MHz; "
        "for harmonic imaging, give --center-frequency {:g}",
        chosen, stated.receive / 1e6);
  }
}

}  // namespace

bool has_both_polarities(std::span<const ListedEvent> events) {
  bool positive = false;
  bool negative = false;
  for (const ListedEvent& event : events) {
    if (event.weights.empty()) continue;
    const auto [low, high] = std::ranges::minmax(event.weights);
    positive = positive || (low >= 0 && high > 0);
    negative = negative || (high <= 0 && low < 0);
  }
  return positive && negative;
}

void set_frequencies(const StatedFrequencies& stated, const Settings& settings, Recording& recording) {
  Pulse& pulse = recording.acquisition.pulse;
  if (const double frequency = echo_frequency(stated, recording.acquisition); frequency > 0)
    pulse.center_frequency = frequency;
  if (stated.transmit > 0) pulse.transmit_frequency = stated.transmit;
  if (stated.inversion != Inversion::none || pulse.is_harmonic() || stated.receive > pulse.center_frequency)
    recording.acquisition.reader_inputs.center_frequency = true;
  if (!settings.beamform.center_frequency) return note_frequency_choice(stated, recording);
  // Whether inverted pulses add or subtract is settled with the sequence, so the user's choice counts here.
  if (stated.inversion == Inversion::apart) pulse.center_frequency = *settings.beamform.center_frequency;
}

}  // namespace glbeam::io
