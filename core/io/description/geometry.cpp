// The [probe] and [transmit] tables of a description, for probes of point elements.
#include <cmath>

#include "core/io/description/parts.hpp"
#include "core/io/read/listed_probe.hpp"
#include "core/model/waves.hpp"

namespace glbeam::io {
namespace {

enum class ProbeType : std::size_t { linear, phased, convex, matrix, points, row_column };
enum class TransmitType : std::size_t { plane, focused, diverging, elements, delays, none };

Probe described_points(Section& probe, std::size_t channels) {
  if (probe.list("x_mm").size() != channels) {
    throw probe.error("x_mm", fmt::format("has {} values, but the data has {} channels",
                                          probe.list("x_mm").size(), channels));
  }
  std::vector<double> rows;
  for (const std::string_view key : {"x_mm", "y_mm", "z_mm", "azimuth_deg", "elevation_deg"}) {
    for (const double value : probe.list_of(key, channels, 0))
      rows.push_back(value * (key.ends_with("mm") ? 1e-3 : pi / 180));
  }
  return probe_from_rows(rows, channels);
}

Probe described_probe(Section& probe, ProbeType type, int channels) {
  if (type == ProbeType::points) return described_points(probe, channels);
  std::vector<int> counts{channels};
  if (type == ProbeType::matrix || probe.has("elements"))
    counts = probe.indices("elements", max_channels + 1);
  if (counts.size() != (type == ProbeType::matrix ? 2 : 1)) {
    throw probe.error("elements",
                      type == ProbeType::matrix ? "must be [along x, along y]" : "must be one number");
  }
  if (const int count = counts.front() * (type == ProbeType::matrix ? counts.back() : 1); count != channels) {
    throw probe.error(
        "elements", fmt::format("gives {}, but the data has {} channels; check data.axes", count, channels));
  }
  if (type == ProbeType::matrix) {
    const std::vector<double> pitch = probe.list_of("pitch_mm", 2);
    return matrix_probe(counts[0], counts[1], pitch[0] * 1e-3, pitch[1] * 1e-3);
  }
  const double pitch = probe.positive("pitch_mm") * 1e-3;
  return type == ProbeType::convex ? convex_probe(channels, pitch, probe.positive("radius_mm") * 1e-3)
                                   : linear_probe(channels, pitch);
}

// The elements that each event fires.
std::vector<Probe> described_apertures(Section& transmit, const Probe& probe, std::size_t events) {
  std::vector<Probe> apertures(transmit.has("apodization") ? 0 : 1, probe);
  if (!apertures.empty()) return apertures;
  for (const std::vector<double>& weights : transmit.table("apodization", events, probe.size())) {
    Probe& active = apertures.emplace_back();
    for (std::size_t element = 0; element < probe.size(); ++element) {
      if (std::abs(weights[element]) > 0) active.push_back(probe[element]);
    }
    if (active.empty())
      throw transmit.error("apodization", fmt::format("fires no element in event {}", apertures.size() - 1));
  }
  return apertures;
}

bool signed_apodization(Section& transmit, std::size_t events, std::size_t elements) {
  if (!transmit.has("apodization")) return false;
  return std::ranges::any_of(transmit.table("apodization", events, elements),
                             [](const std::vector<double>& row) { return std::ranges::min(row) < 0; });
}

std::vector<Transmit> described_waves(Section& transmit, TransmitType type, const Probe& probe,
                                      const Recording& recording) {
  const std::size_t events = recording.acquisition.raw.events;
  const bool plane = type == TransmitType::plane;
  const std::vector<Probe> apertures = described_apertures(transmit, probe, events);
  // Angles, or the place of a focus.
  const std::vector<double> lateral =
      plane ? transmit.angles("angles_deg", events) : transmit.list_of("x_mm", events);
  const std::vector<double> elevation =
      plane ? transmit.angles("elevation_angles_deg", events, 0) : transmit.list_of("y_mm", events, 0);
  const std::vector<double> depth = plane ? std::vector<double>() : transmit.list_of("z_mm", events);
  std::vector<Transmit> waves;
  for (std::size_t event = 0; event < events; ++event) {
    const Probe& active = apertures[apertures.size() == 1 ? 0 : event];
    const Transmit wave =
        plane ? plane_wave(active, steering(lateral[event], elevation[event]), recording.wavelength())
              : point_wave(active, Vec3(lateral[event], elevation[event], depth[event]) * 1e-3,
                           recording.wavelength());
    if (!plane && wave.converging != (type == TransmitType::focused)) {
      throw transmit.error("z_mm", fmt::format("is {} in event {}; expected a focus ahead of the probe, or a "
                                               "diverging wave's source behind it",
                                               depth[event], event));
    }
    waves.push_back(described_timing(transmit, wave, active, recording.acquisition.sound_speed));
  }
  return waves;
}

std::vector<Transmit> described_element_waves(Section& transmit, const Probe& probe,
                                              const Recording& recording) {
  const std::size_t events = recording.acquisition.raw.events;
  const std::vector<int> listed =
      transmit.has("elements") ? transmit.indices("elements", probe.size()) : std::vector<int>();
  if (const std::size_t count = listed.empty() ? probe.size() : listed.size(); count != events) {
    throw transmit.error(
        "elements",
        fmt::format("must list the element of each of the data's {} events; {} fire", events, count));
  }
  std::vector<Transmit> waves;
  for (std::size_t event = 0; event < events; ++event) {
    waves.push_back(element_wave(probe[listed.empty() ? event : listed[event]], recording.wavelength()));
  }
  return waves;
}

std::vector<Transmit> described_delay_waves(Section& transmit, const Probe& probe,
                                            const Acquisition& acquisition) {
  const std::size_t events = acquisition.raw.events;
  auto delays = transmit.table("delays_us", events, probe.size());
  const auto weights =
      transmit.has("apodization") ? transmit.table("apodization", events, probe.size()) : decltype(delays)();
  std::vector<Transmit> waves;
  for (std::size_t event = 0; event < events; ++event) {
    for (std::size_t element = 0; element < probe.size(); ++element) {
      delays[event][element] *= weights.empty() || std::abs(weights[event][element]) > 0 ? 1e-6 : NAN;
    }
    waves.push_back(
        wave_from_delays(probe, delays[event], acquisition.sound_speed, acquisition.pulse.center_frequency));
  }
  return waves;
}

std::vector<Transmit> described_transmits(Section& transmit, const Probe& probe, const Recording& recording) {
  const auto type = static_cast<TransmitType>(
      transmit.word("type", {"plane", "focused", "diverging", "elements", "delays", "none"}));
  if (type == TransmitType::elements) return described_element_waves(transmit, probe, recording);
  if (type == TransmitType::delays) return described_delay_waves(transmit, probe, recording.acquisition);
  if (type != TransmitType::none) return described_waves(transmit, type, probe, recording);
  std::vector<Transmit> flashes(recording.acquisition.raw.events, light_pulse(0));
  return flashes;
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

void describe_geometry(Section& probe, Section& transmit, Recording& recording) {
  const auto type = static_cast<ProbeType>(
      probe.word("type", {"linear", "phased", "convex", "matrix", "points", "row-column"}));
  if (type == ProbeType::row_column) return describe_row_column(probe, transmit, recording);
  const Probe elements = described_probe(probe, type, recording.acquisition.raw.channels);
  recording.acquisition.groups = probe_groups(elements, described_transmits(transmit, elements, recording));
  if (transmit.has("code")) {
    recording.acquisition.code = static_cast<Decode>(transmit.word("code", {"none", "hadamard"}));
  } else if (signed_apodization(transmit, recording.acquisition.raw.events, elements.size())) {
    throw transmit.error("apodization",
                         "has negative weights, as a code does; set code to \"hadamard\" or \"none\"");
  }
}

}  // namespace glbeam::io
