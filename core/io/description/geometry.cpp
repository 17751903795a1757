// The [probe] and [transmit] tables of a description, for probes of point elements.
#include <cmath>

#include "core/io/description/parts.hpp"
#include "core/schemes/sequence.hpp"
#include "core/schemes/waves.hpp"

namespace glbeam::io {
namespace {

enum class ProbeType : std::size_t { linear, phased, convex, matrix, points, row_column };
enum class TransmitType : std::size_t { plane, focused, diverging, elements, delays, none };

TransmitType described_type(Section& transmit) {
  return static_cast<TransmitType>(
      transmit.word("type", {"plane", "focused", "diverging", "elements", "delays", "none"}));
}

// `channels` is nothing where they need not be as many as the elements.
Probe described_points(Section& probe, std::optional<int> channels) {
  const std::vector<double> x = probe.list("x_mm");
  if (std::ssize(x) != channels.value_or(x.size()))
    throw probe.error("x_mm",
                      fmt::format("has {} values, but the data has {} channels", x.size(), *channels));
  if (x.size() > max_channels)
    throw probe.error("x_mm", fmt::format("has more than {} values", max_channels));
  const std::vector<double> y = probe.list_of("y_mm", x.size(), 0);
  const std::vector<double> z = probe.list_of("z_mm", x.size(), 0);
  std::vector<Vec3> positions;
  for (std::size_t k = 0; k < x.size(); ++k) positions.push_back(Vec3(x[k], y[k], z[k]) * 1e-3);
  if (!probe.has("azimuth_deg") && !probe.has("elevation_deg")) return probe_from_positions(positions);

  const std::vector<double> azimuth = probe.list_of("azimuth_deg", x.size(), 0);
  const std::vector<double> elevation = probe.list_of("elevation_deg", x.size(), 0);
  Probe elements;
  for (std::size_t k = 0; k < x.size(); ++k)
    elements.push_back({positions[k], steering(azimuth[k] * pi / 180, elevation[k] * pi / 180)});
  return elements;
}

Probe described_probe(Section& probe, ProbeType type, std::optional<int> channels) {
  if (type == ProbeType::points) return described_points(probe, channels);
  if (!channels && !probe.has("elements"))
    throw probe.error("elements", "is missing; the channels do not tell how many there are");
  std::vector<int> counts{channels.value_or(0)};
  if (type == ProbeType::matrix || probe.has("elements"))
    counts = probe.indices("elements", max_channels + 1);
  if (counts.size() != (type == ProbeType::matrix ? 2 : 1)) {
    throw probe.error("elements",
                      type == ProbeType::matrix ? "must be [along x, along y]" : "must be one number");
  }
  const int count = counts.front() * (type == ProbeType::matrix ? counts.back() : 1);
  if (count != channels.value_or(count)) {
    throw probe.error("elements",
                      fmt::format("gives {}, but the data has {} channels; check data.axes, or give "
                                  "data.receive_elements",
                                  count, *channels));
  }
  if (type == ProbeType::matrix) {
    const std::vector<double> pitch = probe.list_of("pitch_mm", 2);
    return matrix_probe(counts[0], counts[1], pitch[0] * 1e-3, pitch[1] * 1e-3);
  }
  const double pitch = probe.positive("pitch_mm") * 1e-3;
  return type == ProbeType::convex ? convex_probe(count, pitch, probe.positive("radius_mm") * 1e-3)
                                   : linear_probe(count, pitch);
}

Probe fired_elements(const Probe& probe, const std::vector<double>& weights) {
  Probe active;
  for (std::size_t element = 0; element < probe.size(); ++element) {
    if (weights.empty() || std::abs(weights[element]) > 0) active.push_back(probe[element]);
  }
  return active;
}

void describe_weights(Section& transmit, const Probe& probe, std::vector<ListedEvent>& events) {
  if (!transmit.has("apodization")) return;
  auto table = transmit.table("apodization", events.size(), probe.size());
  for (std::size_t event = 0; event < events.size(); ++event) {
    if (fired_elements(probe, table[event]).empty())
      throw transmit.error("apodization", fmt::format("fires no element in event {}", event));
    events[event].weights = std::move(table[event]);
  }
}

void describe_waves(Section& transmit, TransmitType type, const Probe& probe, const Recording& recording,
                    std::vector<ListedEvent>& listed) {
  const std::size_t events = listed.size();
  const bool plane = type == TransmitType::plane;
  // Angles, or the place of a focus.
  const std::vector<double> lateral =
      plane ? transmit.angles("angles_deg", events) : transmit.list_of("x_mm", events);
  const std::vector<double> elevation =
      plane ? transmit.angles("elevation_angles_deg", events, 0) : transmit.list_of("y_mm", events, 0);
  const std::vector<double> depth = plane ? std::vector<double>() : transmit.list_of("z_mm", events);
  for (std::size_t event = 0; event < events; ++event) {
    const Probe active = fired_elements(probe, listed[event].weights);
    const Transmit wave =
        plane ? plane_wave(active, steering(lateral[event], elevation[event]), recording.wavelength())
              : point_wave(active, Vec3(lateral[event], elevation[event], depth[event]) * 1e-3,
                           recording.wavelength());
    if (!plane && wave.converging != (type == TransmitType::focused)) {
      throw transmit.error("z_mm", fmt::format("is {} in event {}; expected a focus ahead of the probe, or a "
                                               "diverging wave's source behind it",
                                               depth[event], event));
    }
    listed[event].wave = described_timing(transmit, wave, active, recording.acquisition.sound_speed);
  }
}

void describe_single_elements(Section& transmit, const Probe& probe, const DescribedData& data,
                              const Recording& recording, std::vector<ListedEvent>& events) {
  std::vector<int> numbers = data.event_numbers;
  for (int element = 0; data.event_numbers.empty() && element < std::ssize(probe); ++element)
    numbers.push_back(element);
  const std::vector<int> senders =
      transmit.has("elements") ? transmit.indices("elements", probe.size()) : numbers;
  if (senders.size() != events.size() || std::ranges::max(senders) >= std::ssize(probe)) {
    throw transmit.error("elements",
                         fmt::format("must list the element of each of the data's {} events; {} fire, "
                                     "up to element {} of {}",
                                     events.size(), senders.size(), std::ranges::max(senders), probe.size()));
  }
  for (std::size_t event = 0; event < events.size(); ++event)
    events[event].wave = element_wave(probe[senders[event]], recording.wavelength());
}

void describe_delays(Section& transmit, const Probe& probe, std::vector<ListedEvent>& events) {
  const auto table = transmit.table("delays_us", events.size(), probe.size());
  for (std::size_t event = 0; event < events.size(); ++event) {
    for (const double delay : table[event]) events[event].times.push_back(delay * 1e-6);
  }
}

std::vector<ListedEvent> described_sequence(Section& transmit, const Probe& probe, const DescribedData& data,
                                            const Recording& recording) {
  std::vector<ListedEvent> events(recording.acquisition.raw.events);
  for (std::size_t event = 0; event < data.receive_elements.size(); ++event)
    events[event].receive_elements = data.receive_elements[event];
  const TransmitType type = described_type(transmit);
  if (type == TransmitType::none) {
    for (ListedEvent& event : events) event.wave = light_pulse(0);
  } else if (type == TransmitType::elements) {
    describe_single_elements(transmit, probe, data, recording, events);
  } else {
    describe_weights(transmit, probe, events);
    type == TransmitType::delays ? describe_delays(transmit, probe, events)
                                 : describe_waves(transmit, type, probe, recording, events);
  }
  return events;
}

void set_described_sequence(Acquisition& acquisition, const Probe& probe, Section& transmit,
                            std::vector<ListedEvent> events) {
  if (!transmit.has("code")) return set_sequence(acquisition, probe, std::move(events));
  const auto code = static_cast<Decode>(transmit.word("code", {"none", "hadamard"}));
  const auto has_both_signs = [](const ListedEvent& event) {
    return !event.weights.empty() && std::ranges::min(event.weights) < 0 &&
           std::ranges::max(event.weights) > 0;
  };
  // Weights with signs are the code itself, whichever Hadamard matrix it is, if the events share their
  // delays.
  if (code == Decode::hadamard && 2 * std::ranges::count_if(events, has_both_signs) >= std::ssize(events)) {
    Acquisition by_weights = acquisition;
    set_sequence(by_weights, probe, events);
    if (by_weights.code != Decode::none) {
      acquisition = std::move(by_weights);
      return;
    }
  }
  set_sequence(acquisition, probe, std::move(events), code);
}

}  // namespace

Transmit described_timing(Section& transmit, Transmit wave, std::span<const Element> active,
                          double sound_speed) {
  Transmit fired = first_firing_at(wave, active, 0, sound_speed);
  const bool plane = wave.wave == Wave::plane;
  const double to_source = plane ? 0 : glm::length(across(wave.source, wave.axis)) / sound_speed;
  const Vec3 source = plane ? Vec3(0) : wave.source;
  const double time = wave.converging ? to_source : -to_source;
  Transmit crossing = passing(std::move(wave), source, time, sound_speed);
  if (!transmit.has("time_zero") && std::abs(fired.time_zero - crossing.time_zero) < 1e-9) return fired;
  return transmit.word("time_zero", {"first-firing", "origin"}) == 0 ? fired : crossing;
}

std::vector<int> described_senders(Section& transmit, const std::vector<int>& event_numbers) {
  if (!transmit.has("type") || transmit.text("type") != "elements" || transmit.has("code")) return {};
  return transmit.has("elements") ? transmit.indices("elements", max_channels) : event_numbers;
}

void describe_geometry(Section& probe, Section& transmit, const DescribedData& data, Recording& recording) {
  const auto type = static_cast<ProbeType>(
      probe.word("type", {"linear", "phased", "convex", "matrix", "points", "row-column"}));
  const bool receivers_move = !data.receive_elements.empty();
  if (type == ProbeType::row_column) {
    if (receivers_move)
      throw probe.error("type", "is row-column, which takes neither receive_elements nor a list of traces");
    return describe_row_column(probe, transmit, recording);
  }
  const Probe elements = described_probe(
      probe, type, receivers_move ? std::nullopt : std::optional(recording.acquisition.raw.channels));
  set_described_sequence(recording.acquisition, elements, transmit,
                         described_sequence(transmit, elements, data, recording));
}

}  // namespace glbeam::io
