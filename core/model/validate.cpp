#include <algorithm>
#include <cmath>

#include "core/model/acquisition.hpp"
#include "core/model/error.hpp"
#include "core/model/hadamard.hpp"
#include "core/model/medium.hpp"

namespace glbeam {
namespace {

// Far beyond any ultrasound, so that only a wrong unit or a damaged file gets here.
constexpr double max_element_metres = 100;
constexpr double max_seconds = 1;

bool is_finite(const Vec3& vector) { return std::isfinite(vector.x + vector.y + vector.z); }
bool is_unit(const Vec3& vector) { return std::abs(glm::length(vector) - 1) < 1e-5; }

void check_count(std::string_view what, long long count, long long limit) {
  if (count < 1) throw InputError("the number of {} is {}; it must be at least 1", what, count);
  if (count > limit) throw InputError("{} {} are more than the limit of {}", count, what, limit);
}

void check_range(std::string_view what, double value, double lowest, double highest, std::string_view unit) {
  if (!(value >= lowest && value <= highest)) {
    throw InputError("the {} is {:g} {}; the limits are {:g} and {:g} {}", what, value, unit, lowest, highest,
                     unit);
  }
}

void check_transmit(const Transmit& transmit, std::size_t index) {
  const auto fired_well = [](const Firing& firing) { return is_finite(firing.position + firing.delay); };
  if (!is_finite(transmit.origin + transmit.source) ||
      !std::isfinite(transmit.time_zero + transmit.weight + transmit.phase) ||
      !std::all_of(transmit.firings.begin(), transmit.firings.end(), fired_well)) {
    throw InputError("transmit {} has a position, time or weight that is not a finite number", index);
  }
  check_range("distance of a transmit", glm::length(transmit.origin), 0, max_element_metres, "m");
  check_range("time zero of a transmit", transmit.time_zero, -max_seconds, max_seconds, "s");
  if (!is_unit(transmit.direction) || (transmit.wave == Wave::line && !is_unit(transmit.axis))) {
    throw InputError("transmit {} has no valid direction", index);
  }
  if (transmit.wave == Wave::delays && transmit.firings.empty())
    throw InputError("transmit {} fires no element", index);
  if (!(transmit.cone_cosine > 0 && transmit.beam_margin > 0))
    throw InputError("transmit {} has no valid beam", index);
}

void check_receiver(const Receiver& receiver, std::size_t index, const RawLayout& raw) {
  if (!is_finite(receiver.position + receiver.weight)) {
    throw InputError("receiver {} has a position or weight that is not a finite number", index);
  }
  check_range("distance of an element", glm::length(receiver.position), 0, max_element_metres, "m");
  if (!is_unit(receiver.normal) || (receiver.axis != Vec3(0) && !is_unit(receiver.axis))) {
    throw InputError("receiver {} has no valid direction", index);
  }
  if (receiver.channel < 0 || receiver.channel >= raw.channels) {
    throw InputError("receiver {} is on channel {}, but the data has {} channels", index, receiver.channel,
                     raw.channels);
  }
}

void check_group(const Group& group, const RawLayout& raw, int events) {
  if (group.transmits.empty() || group.receivers.empty())
    throw InputError("there are no transmits or no receivers");
  check_count("traces in a frame", std::ssize(group.transmits) * std::ssize(group.receivers), max_traces);
  for (std::size_t i = 0; i < group.transmits.size(); ++i) check_transmit(group.transmits[i], i);
  for (std::size_t i = 0; i < group.receivers.size(); ++i) check_receiver(group.receivers[i], i, raw);
  const auto by_event = [](const auto& a, const auto& b) { return a.event < b.event; };
  const auto transmits = std::minmax_element(group.transmits.begin(), group.transmits.end(), by_event);
  const auto receivers = std::minmax_element(group.receivers.begin(), group.receivers.end(), by_event);
  const int lowest = std::min(transmits.first->event, receivers.first->event);
  const long long highest = 0LL + transmits.second->event + receivers.second->event;
  if (lowest < 0 || highest >= events) {
    throw InputError("the sequence uses event {}, but the data has {} events", lowest < 0 ? lowest : highest,
                     events);
  }
}

}  // namespace

void validate(const RawLayout& layout) {
  check_count("samples in a trace", layout.samples, max_samples);
  check_count("channels", layout.channels, max_channels);
  check_count("events", layout.events, max_events);
  check_count("traces in a frame", 1LL * layout.channels * layout.events, max_traces);
  const auto real = [](std::size_t count) { return static_cast<double>(count); };  // Products could overflow.
  const double bytes = real(layout.frame_samples) * real(layout.sample_bytes());
  if (bytes > max_frame_bytes) {
    throw InputError("a frame of {:.1f} GB is more than the limit of {} GB", bytes / 1e9,
                     max_frame_bytes / 1e9);
  }
  int highest = layout.channels - 1;
  if (!layout.channel_map.empty()) {
    if (std::ssize(layout.channel_map) != layout.channels) {
      throw InputError("the channel map has {} entries for {} channels", layout.channel_map.size(),
                       layout.channels);
    }
    const auto [low, high] = std::minmax_element(layout.channel_map.begin(), layout.channel_map.end());
    if (*low < 0) throw InputError("the channel map has the negative entry {}", *low);
    highest = *high;
    std::vector<int> sorted = layout.channel_map;
    std::ranges::sort(sorted);
    if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end())
      throw InputError("the channel map names stored channel {} more than once", *twice);
  }
  const double needed = highest * real(layout.channel_stride) +
                        (layout.events - 1) * real(layout.event_stride) +
                        layout.firings_per_event() * layout.samples;
  if (needed > real(layout.frame_samples)) {
    throw InputError(
        "{} events of {} samples on stored channels up to {} need {} samples, but a frame has {}",
        layout.events, layout.samples, highest, needed, layout.frame_samples);
  }
}

void validate(const Grid& grid) {
  double voxels = 1;
  for (const int count : grid.counts) {
    check_count("points along an axis", count, grid.points ? max_voxels : 65535);
    voxels *= count;
  }
  if (voxels > max_voxels) throw InputError("{} voxels are more than the limit of {}", voxels, max_voxels);
  if (!is_finite(grid.origin + grid.edges[0] + grid.edges[1] + grid.edges[2])) {
    throw InputError("the image region is not made of finite numbers");
  }
}

void validate(const Medium& medium) {
  if (medium.map) {
    check_range("distance of the map's corners",
                std::max(glm::length(medium.map->first), glm::length(medium.map->last)), 0, 2, "m");
    // Only the mean is sure to show a NaN.
    for (const double speed : {medium.map->least, medium.map->most, medium.map->mean})
      check_range("map's sound speed somewhere", speed, 100, 20000, "m/s");
  }
  if (medium.layers.size() > max_layers)
    throw InputError("{} layers are more than the limit of {}; use a map", medium.layers.size(), max_layers);
  for (std::size_t index = 0; index < medium.layers.size(); ++index) {
    const Layer& layer = medium.layers[index];
    check_range(fmt::format("sound speed of layer {}", index), layer.sound_speed, 100, 20000, "m/s");
    if (layer.shear_speed)
      check_range(fmt::format("shear speed of layer {}", index), *layer.shear_speed, 100, layer.sound_speed,
                  "m/s");
    if (!layer.bottom) {
      if (index + 1 == medium.layers.size()) continue;
      throw InputError("layer {} has no bottom, and only the last may have none", index);
    }
    check_range(fmt::format("tilt of layer {}'s bottom", index), layer.bottom->tilt_degrees, -85, 85,
                "degrees");
    check_range(fmt::format("depth of layer {}'s bottom", index), layer.bottom->depth, -2, 2, "m");
    for (const glm::dvec2& point : layer.bottom->points)
      check_range(fmt::format("distance of a point of layer {}'s bottom", index), glm::length(point), 0, 2,
                  "m");
  }
}

void validate(const Acquisition& acquisition) {
  validate(acquisition.raw);
  const Sampling& sampling = acquisition.sampling;
  check_range("sampling frequency", sampling.rate / 1e6, 0.001, 100000, "MHz");
  check_range("sound speed", acquisition.sound_speed, 100, 20000, "m/s");
  check_range("centre frequency", acquisition.pulse.center_frequency / 1e6, 0.001, 1000, "MHz");
  if (const auto sent = acquisition.pulse.transmit_frequency)
    check_range("transmit frequency", *sent / 1e6, 0.001, 1000, "MHz");
  check_range("demodulation frequency", sampling.mixing_frequency / 1e6, -1000, 1000, "MHz");
  check_range("start time", sampling.start_time, -max_seconds, max_seconds, "s");
  if (acquisition.code == Decode::hadamard && !is_hadamard_order(acquisition.raw.events)) {
    throw InputError("there is no Hadamard code of order {}: orders are 2^k, 12*2^k and 20*2^k, up to {}",
                     acquisition.raw.events, max_hadamard_order);
  }
  if (acquisition.groups.empty()) throw InputError("there are no transmits or no receivers");
  const int events = decoded_events(acquisition.decode_matrix, acquisition.raw.events);
  if (acquisition.code == Decode::matrix) {
    check_count("coded events", acquisition.raw.events, max_code_size);
    check_count("decoded events", std::ssize(acquisition.decode_matrix), max_code_size);
  }
  for (const Group& group : acquisition.groups) check_group(group, acquisition.raw, events);
}

}  // namespace glbeam
