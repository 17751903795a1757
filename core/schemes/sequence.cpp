#include "core/schemes/sequence.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/model/error.hpp"
#include "core/schemes/transmit_code.hpp"
#include "core/schemes/waves.hpp"

namespace glbeam {
namespace {

// Gives the event a time and a weight for each element, NaN and 0 for those that are off.
void complete_event(ListedEvent& event, std::size_t number, const std::vector<Receiver>& elements,
                    double sound_speed) {
  if (event.weights.empty()) event.weights.assign(elements.size(), 1);
  if (event.times.empty() && event.wave) {
    for (const Receiver& element : elements) {
      const bool fires = event.wave->wave != Wave::none;
      event.times.push_back(fires ? arrival_time(*event.wave, element.position, sound_speed) : NAN);
    }
  }
  if (event.times.size() != elements.size() || event.weights.size() != elements.size()) {
    throw InputError("event {} has {} delays and {} weights for {} elements", number, event.times.size(),
                     event.weights.size(), elements.size());
  }
  for (std::size_t element = 0; element < elements.size(); ++element) {
    double& weight = event.weights[element];
    if (std::isinf(weight)) throw InputError("event {} gives element {} an infinite weight", number, element);
    if (weight != 0 && !std::isnan(weight + event.times[element])) continue;
    weight = 0;
    event.times[element] = NAN;
  }
}

// In the order of the probe's elements.
std::vector<Receiver> listening(const std::vector<Receiver>& elements,
                                const std::vector<int>& receive_elements, int channels) {
  const std::size_t listed = receive_elements.empty() ? elements.size() : receive_elements.size();
  if (listed != static_cast<std::size_t>(channels))
    throw InputError("{} elements receive in an event, but the data has {} channels", listed, channels);
  if (receive_elements.empty()) return elements;
  std::vector<Receiver> receivers;
  for (int channel = 0; channel < channels; ++channel) {
    const int element = receive_elements[channel];
    if (element == unused_channel) continue;
    if (element < 0 || element >= std::ssize(elements)) {
      throw InputError("channel {} is said to hear element {}; the elements are 0 to {}, and -1 is for none",
                       channel, element, elements.size() - 1);
    }
    receivers.push_back(elements[element]);
    receivers.back().channel = channel;
    receivers.back().element = element;
  }
  std::ranges::sort(receivers, {}, &Receiver::element);
  if (const auto twice = std::ranges::adjacent_find(receivers, {}, &Receiver::element);
      twice != receivers.end()) {
    throw InputError(
        "element {} is said to be heard on two channels in one event; -1 marks an unused channel",
        twice->element.value_or(0));
  }
  return receivers;
}

}  // namespace

void set_sequence(Acquisition& acquisition, const std::vector<Receiver>& elements,
                  std::vector<ListedEvent> events, const WaveFitter& fit) {
  DecodedSequence decoded;
  const auto is_only_wave = [](const ListedEvent& event) {
    return event.wave && event.times.empty() && event.weights.empty();
  };
  if (std::ranges::all_of(events, is_only_wave)) {
    for (ListedEvent& event : events) {
      event.wave->event = static_cast<int>(decoded.waves.size());
      decoded.waves.push_back({std::move(*event.wave), decoded.waves.size()});
    }
  } else {
    for (std::size_t event = 0; event < events.size(); ++event)
      complete_event(events[event], event, elements, acquisition.sound_speed);
    decoded = decode_sequence(events, elements, acquisition.pulse, fit);
  }
  acquisition.code = decoded.code;
  acquisition.decode_matrix = std::move(decoded.matrix);
  acquisition.notes.insert(acquisition.notes.end(), decoded.notes.begin(), decoded.notes.end());

  // One group for each set of receivers, so that the work follows the traces that were recorded.
  std::vector<Group>& groups = acquisition.groups = {};
  std::map<std::vector<int>, std::size_t> group_of;
  for (DecodedWave& wave : decoded.waves) {
    const std::vector<int>& heard = events[wave.recorded_event].receive_elements;
    const auto [entry, is_new] = group_of.try_emplace(heard, groups.size());
    if (is_new) groups.push_back({.receivers = listening(elements, heard, acquisition.raw.channels)});
    groups[entry->second].transmits.push_back(std::move(wave.transmit));
  }
  std::erase_if(groups, [](const Group& group) { return group.receivers.empty(); });
}

void set_sequence(Acquisition& acquisition, const Probe& probe, std::vector<ListedEvent> events,
                  std::optional<Decode> stated_code) {
  const std::vector<Receiver> elements = probe_receivers(probe);
  const auto fit = [&](std::span<const double> times) {
    return wave_from_delays(probe, times, acquisition.sound_speed, acquisition.pulse.center_frequency);
  };
  for (std::size_t index = 0; stated_code && index < events.size(); ++index) {
    ListedEvent& event = events[index];
    if (stated_code != Decode::none && event.receive_elements != events.front().receive_elements)
      throw InputError("the elements that receive differ between events that are decoded together");
    if (!event.wave) complete_event(event, index, elements, acquisition.sound_speed);
    event = {.wave = event.wave ? *event.wave : fit(event.times), .receive_elements = event.receive_elements};
  }
  set_sequence(acquisition, elements, std::move(events), fit);
  acquisition.code = stated_code.value_or(acquisition.code);
}

void set_start_times(Acquisition& acquisition, std::span<const double> start_times) {
  Sampling& sampling = acquisition.sampling;
  sampling.start_time = start_times.front();
  if (std::ranges::min(start_times) == std::ranges::max(start_times)) return;

  const auto start_of = [&](int decoded) {
    if (acquisition.code == Decode::none) return start_times[decoded];
    const std::vector<double> weights =
        decoding_weights(acquisition.code, acquisition.decode_matrix, acquisition.raw.events, decoded);
    std::optional<double> start;
    for (std::size_t event = 0; event < weights.size(); ++event) {
      if (weights[event] == 0) continue;
      if (start.value_or(start_times[event]) != start_times[event])
        throw InputError("the start time differs between events that are decoded together");
      start = start_times[event];
    }
    return start.value_or(sampling.start_time);
  };
  for (Group& group : acquisition.groups) {
    if (std::ranges::any_of(group.receivers, &Receiver::event))
      throw InputError("the start time differs between events that together make one aperture");
    // Each event's clock is moved to start with the first. Its demodulation did not move with it.
    for (Transmit& transmit : group.transmits) {
      const double late = start_of(transmit.event) - sampling.start_time;
      transmit.time_zero -= late;
      transmit.phase = sampling.mixing_frequency * late;
    }
  }
}

}  // namespace glbeam
