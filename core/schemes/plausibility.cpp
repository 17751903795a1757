#include "core/schemes/plausibility.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/schemes/automatic.hpp"

namespace glbeam {
namespace {

// Delays that differ, but by less than any scanner's clock could tell.
bool has_tiny_delays(const Transmit& transmit, double period) {
  if (transmit.firings.empty()) return false;
  const auto [first, last] = std::ranges::minmax(transmit.firings, {}, &Firing::delay);
  const double spread = (last.delay - first.delay) / period;
  return spread > 1e-8 && spread < 1e-3;
}

}  // namespace

std::vector<std::string> unit_warnings(const Acquisition& acquisition) {
  std::vector<std::string> notes;
  const double pitch = pitch_in_wavelengths(acquisition);
  if (pitch < 0.02 || (pitch > 100 && std::isfinite(pitch))) {
    notes.push_back(
        fmt::format("the elements are {:.3g} wavelengths apart; check the unit of their positions", pitch));
  }
  const auto tiny = [&](const Transmit& transmit) {
    return has_tiny_delays(transmit, 1 / acquisition.pulse.center_frequency);
  };
  const auto has_tiny = [&](const Group& group) { return std::ranges::any_of(group.transmits, tiny); };
  if (std::ranges::any_of(acquisition.groups, has_tiny))
    notes.emplace_back("a transmit's delays differ by under a thousandth of a period; check their unit");
  return notes;
}

std::vector<std::string> override_warnings(const Acquisition& acquisition, const BeamformSettings& from_file,
                                           const BeamformSettings& in_use) {
  std::vector<std::string> notes;
  const auto overrules = [&](auto setting, auto recorded) {
    return from_file.*setting == in_use.*setting && (in_use.*setting).value_or(recorded) != recorded;
  };
  const auto note = [&](std::string_view name, auto value, auto recorded) {
    notes.push_back(
        fmt::format("the settings file sets {} to {}, where the recording has {}", name, value, recorded));
  };
  const double frequency = acquisition.pulse.center_frequency;
  if (overrules(&BeamformSettings::decode, acquisition.code))
    note("decode", name_of(*in_use.decode), name_of(acquisition.code));
  if (overrules(&BeamformSettings::transmits, acquisition.raw.events))
    note("transmits", *in_use.transmits, acquisition.raw.events);
  if (overrules(&BeamformSettings::sound_speed, acquisition.sound_speed))
    note("sound_speed", *in_use.sound_speed, acquisition.sound_speed);
  if (!acquisition.medium.empty() && overrules(&BeamformSettings::medium, acquisition.medium))
    notes.emplace_back("the settings file sets another medium than the recording has");
  // An estimate differs a little between recordings of one kind.
  if (overrules(&BeamformSettings::center_frequency, frequency) &&
      std::abs(*in_use.center_frequency / frequency - 1) > 0.02) {
    note("center_frequency", static_cast<float>(*in_use.center_frequency / 1e6),
         static_cast<float>(frequency / 1e6));
  }
  return notes;
}

}  // namespace glbeam
