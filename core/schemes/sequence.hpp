// From what each event of a probe fired and heard to the groups and the code of an acquisition.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/schemes/probe.hpp"

namespace glbeam {

inline constexpr int unused_channel = -1;

/// One event, as a source lists it.
struct ListedEvent {
  /// When the centre of the pulse leaves each element, on the recording's clock; NaN if it is off. May be
  /// empty if there is a `wave`.
  std::vector<double> times;
  /// Of each element, with 0 for off; empty if all are driven alike. Signs and sizes may be a code.
  std::vector<double> weights;
  /// Where the source states it, as an angle, a focus or a flash of light; otherwise it is fitted to `times`.
  std::optional<Transmit> wave;
  /// The element that each channel heard, or `unused_channel`. Empty if element k is on channel k.
  std::vector<int> receive_elements;
};

/// Fits a wave to each element's time, which is NaN for those that are off.
using WaveFitter = std::function<Transmit(std::span<const double> times)>;

/// Sets the groups and the code of an acquisition whose layout, sound speed and pulse are known, and adds
/// notes. `elements` has a receiver for each element of the probe. Throws an InputError for a code that
/// cannot be undone.
void set_sequence(Acquisition& acquisition, const std::vector<Receiver>& elements,
                  std::vector<ListedEvent> events, const WaveFitter& fit);
/// The same for point elements. With a `stated_code`, none is looked for: the events are the waves that it
/// decodes to.
void set_sequence(Acquisition& acquisition, const Probe& probe, std::vector<ListedEvent> events,
                  std::optional<Decode> stated_code = std::nullopt);

/// For an acquisition with groups, whose events each began to be recorded at a time of their own, on the
/// clock of its transmits and of its demodulation. Throws an InputError if events that differ in it are
/// decoded together.
void set_start_times(Acquisition& acquisition, std::span<const double> start_times);

}  // namespace glbeam
