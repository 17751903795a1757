#include "core/schemes/trace_selection.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/model/error.hpp"
#include "core/model/recipe.hpp"
#include "core/schemes/probe_edges.hpp"
#include "core/schemes/receiver_list.hpp"
#include "core/schemes/wave_fit.hpp"

namespace glbeam {
namespace {

std::set<int> receiver_events(const Group& group) {
  std::set<int> events;
  for (const Receiver& receiver : group.receivers) events.insert(receiver.event);
  return events;
}

bool codes_receivers_from_zero(const Group& group) {
  const std::set<int> events = receiver_events(group);
  return events.size() > 1 && events.contains(0);
}

// The first and the last are kept, or only the middle one.
std::set<int> evenly_spaced_events(const std::vector<int>& events, int count) {
  std::set<int> kept;
  for (int index = 0; index < count; ++index) {
    const double fraction = count == 1 ? 0.5 : index / (count - 1.0);
    kept.insert(events[std::lround(fraction * static_cast<double>(events.size() - 1))]);
  }
  return kept;
}

bool is_empty(const Group& group) { return group.transmits.empty() || group.receivers.empty(); }

void drop_channels(std::vector<Group>& groups, const std::vector<int>& dead_channels,
                   const Acquisition& all) {
  // Where receivers move from event to event, a dead channel is a dead element.
  int channels = all.raw.channels;
  for (const Group& group : all.groups) {
    for (const Receiver& receiver : group.receivers)
      channels = std::max(channels, receiver.element.value_or(0) + 1);
  }
  std::vector<bool> dead(channels);
  for (const int channel : dead_channels) {
    if (channel < 0 || channel >= channels) {
      throw InputError("there is no channel {} to leave out: the channels are 0 to {}", channel,
                       channels - 1);
    }
    dead[channel] = true;
  }
  for (Group& group : groups) {
    std::erase_if(group.receivers, [&](const Receiver& receiver) {
      return dead[receiver.element.value_or(receiver.channel)];
    });
  }
}

void weigh_first_event(std::vector<Group>& groups, double weight) {
  if (!has_hercules_weight(groups))
    throw InputError("the HERCULES weight does not apply to this acquisition");
  for (Group& group : groups) {
    if (!codes_receivers_from_zero(group)) continue;
    for (Receiver& receiver : group.receivers) {
      if (receiver.event == 0) receiver.weight = weight;
    }
  }
}

int event_count(const Acquisition& acquisition) {
  return decoded_events(acquisition.decode_matrix, acquisition.raw.events);
}

void check_weights(std::string_view name, const std::vector<double>& weights, int count,
                   std::string_view of) {
  if (!weights.empty() && std::ssize(weights) != count)
    throw InputError("{} has {} numbers, and there are {} {}", name, weights.size(), count, of);
}

void weigh_receivers(std::vector<Group>& groups, const std::vector<double>& weights) {
  const ReceiverList all(groups);
  check_weights("receiver_weights", weights, all.size(), "receivers");
  for (Group& group : groups) {
    for (Receiver& receiver : group.receivers) receiver.weight *= weights[all.index_of(receiver)];
  }
}

// Any beamformer but a plain sum would take their zeros for what was heard. Transmits that keep the same
// receivers stay together.
std::vector<Group> without_silent_traces(const std::vector<Group>& groups, const std::vector<double>& weights,
                                         std::size_t channels) {
  std::vector<Group> result;
  for (const Group& group : groups) {
    const auto first = std::ssize(result);
    for (const Transmit& transmit : group.transmits) {
      std::vector<Receiver> heard = group.receivers;
      std::erase_if(heard, [&](const Receiver& receiver) {
        return weights[(transmit.event + receiver.event) * channels + receiver.channel] == 0;
      });
      const auto alike = std::find_if(result.begin() + first, result.end(),
                                      [&](const Group& other) { return other.receivers == heard; });
      if (alike == result.end()) {
        result.push_back({{transmit}, std::move(heard), group.edges});
      } else {
        alike->transmits.push_back(transmit);
      }
    }
  }
  return result;
}

std::set<int> chosen_events(const Acquisition& acquisition, const BeamformSettings& settings) {
  std::vector<int> events = used_events(acquisition.groups);
  const int fired = acquisition.raw.events;
  const int count = settings.transmits.value_or(fired);
  if (count < 1 || count > fired)
    throw InputError("cannot keep {} transmits: the source has {}", count, fired);
  const bool thins = count != fired && count < std::ssize(events);
  if (settings.transmit_list.empty())
    return thins ? evenly_spaced_events(events, count) : std::set(events.begin(), events.end());
  if (thins) throw InputError("transmit_list takes the place of transmits; give only one of them");
  for (const int event : settings.transmit_list) {
    if (!std::ranges::binary_search(events, event)) {
      throw InputError("transmit_list has {}, which is none of the source's {} transmits from {} to {}",
                       event, events.size(), events.front(), events.back());
    }
  }
  return {settings.transmit_list.begin(), settings.transmit_list.end()};
}

}  // namespace

std::vector<int> used_events(const std::vector<Group>& groups) {
  std::set<int> events;
  for (const Group& group : groups) {
    for (const int offset : receiver_events(group)) {
      for (const Transmit& transmit : group.transmits) events.insert(transmit.event + offset);
    }
  }
  return {events.begin(), events.end()};
}

std::vector<Group> keep_events(const std::vector<Group>& groups, const std::set<int>& kept) {
  std::vector<Group> result;
  for (const Group& group : groups) {
    if (const std::set<int> offsets = receiver_events(group); offsets.size() == 1) {
      result.push_back(group);
      std::erase_if(result.back().transmits, [&](const Transmit& transmit) {
        return !kept.contains(transmit.event + *offsets.begin());
      });
      continue;
    }
    for (const Transmit& transmit : group.transmits) {
      result.push_back({{transmit}, group.receivers, group.edges});
      std::erase_if(result.back().receivers, [&](const Receiver& receiver) {
        return !kept.contains(transmit.event + receiver.event);
      });
    }
  }
  std::erase_if(result, is_empty);
  return result;
}

bool has_hercules_weight(const std::vector<Group>& groups) {
  return std::ranges::any_of(groups, codes_receivers_from_zero);
}

std::vector<Group> selected_groups(const Acquisition& acquisition, const BeamformSettings& settings) {
  std::vector<Group> groups = acquisition.groups;
  const int fired = acquisition.raw.events;
  if (settings.hercules_weight)
    weigh_first_event(groups, *settings.hercules_weight ? 1 / std::sqrt(fired) : 1);
  const Beamformer beamformer =
      settings.beamformer.value_or(acquisition.preferences.beamformer.value_or(Beamformer::das));
  // To the whole probe, so that leaving traces out does not move the window of the others.
  if (settings.fit_window && settings.window != Window::uniform && !is_adaptive(beamformer))
    fit_windows(groups);
  if (!settings.receiver_weights.empty()) weigh_receivers(groups, settings.receiver_weights);
  if (settings.transmits.value_or(fired) != fired || !settings.transmit_list.empty()) {
    const std::set<int> kept = chosen_events(acquisition, settings);
    if (kept.size() < used_events(groups).size()) groups = keep_events(groups, kept);
  }
  drop_channels(groups, settings.dead_channels, acquisition);
  if (!settings.receiver_weights.empty()) {
    for (Group& group : groups)
      std::erase_if(group.receivers, [](const Receiver& receiver) { return receiver.weight == 0; });
  }
  if (const std::vector<double> weights = trace_weights(acquisition, settings);
      !weights.empty() && beamformer != Beamformer::das) {
    groups = without_silent_traces(groups, weights, acquisition.raw.channels);
  }
  std::erase_if(groups, is_empty);
  if (groups.empty())
    throw InputError("the {} leave nothing to beamform",
                     settings.dead_channels.empty() ? "weights" : "dead channels");
  refit_waves(groups, acquisition, settings.sound_speed.value_or(acquisition.sound_speed));
  for (Group& group : groups) {
    for (Transmit& transmit : group.transmits) transmit.time_zero += settings.time_offset;
  }
  return groups;
}

std::vector<double> trace_weights(const Acquisition& acquisition, const BeamformSettings& settings) {
  const int events = event_count(acquisition);
  const int channels = acquisition.raw.channels;
  check_weights("transmit_weights", settings.transmit_weights, events, "decoded events");
  check_weights("trace_weights", settings.trace_weights, events * channels,
                fmt::format("traces: {} decoded events of {} channels", events, channels));
  std::vector<double> weights = settings.trace_weights;
  if (settings.transmit_weights.empty()) return weights;
  weights.resize(static_cast<std::size_t>(events) * channels, 1);
  for (std::size_t trace = 0; trace < weights.size(); ++trace)
    weights[trace] *= settings.transmit_weights[trace / channels];
  return weights;
}

}  // namespace glbeam
