#include "core/schemes/trace_selection.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/model/error.hpp"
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
      result.push_back({{transmit}, group.receivers});
      std::erase_if(result.back().receivers, [&](const Receiver& receiver) {
        return !kept.contains(transmit.event + receiver.event);
      });
    }
  }
  return result;
}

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

bool has_hercules_weight(const std::vector<Group>& groups) {
  return std::ranges::any_of(groups, codes_receivers_from_zero);
}

std::vector<Group> selected_groups(const Acquisition& acquisition, const BeamformSettings& settings) {
  std::vector<Group> groups = acquisition.groups;
  const int fired = acquisition.raw.events;
  if (settings.hercules_weight)
    weigh_first_event(groups, *settings.hercules_weight ? 1 / std::sqrt(fired) : 1);
  if (const std::optional<int> count = settings.transmits; count && *count != fired) {
    if (*count < 1 || *count > fired)
      throw InputError("cannot keep {} transmits: the source has {}", *count, fired);
    const std::vector<int> events = used_events(groups);
    if (*count < static_cast<int>(events.size()))
      groups = keep_events(groups, evenly_spaced_events(events, *count));
  }
  drop_channels(groups, settings.dead_channels, acquisition);
  std::erase_if(groups,
                [](const Group& group) { return group.transmits.empty() || group.receivers.empty(); });
  if (groups.empty()) throw InputError("the dead channels leave nothing to beamform");
  refit_waves(groups, acquisition, settings.sound_speed.value_or(acquisition.sound_speed));
  for (Group& group : groups) {
    for (Transmit& transmit : group.transmits) transmit.time_zero += settings.time_offset;
  }
  return groups;
}

}  // namespace glbeam
