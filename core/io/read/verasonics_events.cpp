#include "core/io/read/verasonics_events.hpp"

#include <cmath>

#include "core/io/read/receive_frequency.hpp"
#include "core/schemes/waves.hpp"

namespace glbeam::io::verasonics {
namespace {

bool is_negative(const std::vector<double>& weights) {
  return !weights.empty() && std::ranges::max(weights) <= 0 && std::ranges::min(weights) < 0;
}

// What a shot fired, with its polarity relative to the sequence's first.
ListedEvent fired_event(const Shot& shot, const Shot& first, const Transducer& probe) {
  if (!shot.emission) return {.wave = light_pulse(probe.lens_delay())};
  const Emission& emission = *shot.emission;
  std::vector<double> delays = emission.delays;
  std::vector<double> weights = emission.weights;
  if (emission.waveform && first.emission) {
    const std::vector<double>& peaks = emission.waveform->peaks;
    const std::vector<double> signs =
        emission.waveform->polarities(*first.emission->waveform, weights.size());
    for (std::size_t element = 0; element < weights.size(); ++element) {
      if (!peaks.empty()) delays[element] += peaks[peaks.size() == delays.size() ? element : 0];
      weights[element] *= signs[element];
    }
  }
  // The scanner has multiplied the echoes by Receive.Apod, which may have undone an inversion.
  if (is_negative(weights) && is_negative(shot.weights)) {
    for (double& weight : weights) weight = -weight;
  }
  ListedEvent event{probe.spread(delays, emission.aperture, "TX/Delay"),
                    probe.spread(weights, emission.aperture, "TX/Apod")};
  for (double& time : event.times) time = time / probe.frequency() + 2 * probe.lens_delay();
  return event;
}

bool same_wave(const ListedEvent& one, const ListedEvent& other, double tolerance) {
  for (std::size_t element = 0; element < std::min(one.times.size(), other.times.size()); ++element) {
    if (one.weights[element] != 0 && other.weights[element] != 0 &&
        std::abs(one.times[element] - other.times[element]) > tolerance)
      return false;
  }
  return one.times.size() == other.times.size();
}

// Whether the scanner added an inverted pulse's echoes to the shot's rows.
bool accumulates_inverse(const Shot& shot, const Shot& first, const Transducer& probe, Recording& recording) {
  std::vector<ListedEvent> parts{fired_event(shot, first, probe)};
  for (const Shot& added : shot.accumulated) {
    parts.push_back(fired_event(added, first, probe));
    if (same_wave(parts.front(), parts.back(), 0.25 / probe.frequency())) continue;
    recording.warn(
        "Receive/mode adds up the echoes of transmits with different delays; only the first of each sum is "
        "in "
        "focus");
  }
  return has_both_polarities(parts);
}

void report_shot(const Shot& shot, Recording& recording) {
  if (shot.emission && shot.emission->waveform && shot.emission->waveform->coded) {
    recording.warn("{} is a chirp or a code, which is not compressed, so echoes are smeared in depth",
                   shot.emission->waveform->path);
  }
  if (shot.weights.empty() || std::ranges::min(shot.weights) >= 0) return;
  if (!is_negative(shot.weights)) {
    recording.warn(
        "Receive/Apod gives some elements the opposite sign, which is left in, so they may cancel");
  } else if (shot.accumulated.empty()) {
    recording.note("Receive/Apod is negative for some acquisitions, and that sign is left in");
  }
}

StatedFrequencies stated_frequencies(const Sequence& sequence, const Transducer& probe) {
  const Kind& kind = sequence.kind;
  const std::optional<Emission>& emission = sequence.shots.front().emission;
  const double estimate = emission && emission->waveform ? emission->waveform->estimated_frequency : 0;
  return {.receive = kind.demodulation_frequency,
          .transmit = kind.transmit_frequency > 0 ? kind.transmit_frequency : estimate,
          .follows_rate = !kind.sample_mode.starts_with("BS"),
          .probe = probe.frequency(),
          .probe_band_top = probe.band_top()};
}

}  // namespace

void set_events(const Sequence& sequence, const Transducer& probe, const Settings& settings,
                Recording& recording) {
  StatedFrequencies frequencies = stated_frequencies(sequence, probe);
  std::vector<ListedEvent> events;
  std::vector<double> start_times;
  for (const Shot& shot : std::span(sequence.shots).first(sequence.period)) {
    events.push_back(fired_event(shot, sequence.shots.front(), probe));
    const std::vector<bool> listening = probe.listening(shot.listeners(), shot.aperture);
    for (int element = 0; element < std::ssize(listening); ++element)
      events.back().receive_elements.push_back(listening[element] ? element : unused_channel);
    start_times.push_back(2 * shot.start_depth / probe.frequency());
    if (accumulates_inverse(shot, sequence.shots.front(), probe, recording))
      frequencies.inversion = Inversion::summed;
    report_shot(shot, recording);
  }
  if (frequencies.inversion == Inversion::none && has_both_polarities(events))
    frequencies.inversion = Inversion::apart;
  set_frequencies(frequencies, settings, recording);
  probe.listed().set_sequence(std::move(events), recording);
  set_start_times(recording.acquisition, start_times);
}

}  // namespace glbeam::io::verasonics
