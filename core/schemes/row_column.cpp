// The parts of a row-column description, and its sampling. The geometry is in row_column_groups.cpp.
#include "core/schemes/row_column.hpp"

#include <fmt/core.h>

#include "core/model/error.hpp"
#include "core/schemes/filter_design.hpp"
#include "core/schemes/row_column_groups.hpp"

namespace glbeam {
namespace {

constexpr std::array<std::string_view, 14> row_column_scheme_names{
    "FORCES",      "uFORCES",      "HERCULES",       "VLS",   "TPW",     "uHERCULES",  "RACES",
    "EPIC-FORCES", "EPIC-uFORCES", "EPIC-uHERCULES", "Flash", "HERO-PA", "HEXDoppler", "XDoppler"};

Sampling row_column_sampling(const RowColumn& description) {
  const double frequency = description.demodulation_frequency;
  Sampling sampling{.rate = description.sampling_frequency};
  if (description.raw.complex) {
    sampling.mixing_frequency = frequency;
  } else if (description.quadrature_pairs) {
    // Pairs repeat after whole periods. Scanners also call uniform band-pass sampling by this mode's name.
    const double periods = 2 * frequency / sampling.rate;
    if (periods > 0.9 && std::abs(periods - std::round(periods)) < 0.01) sampling.pair_gap = 0.25 / frequency;
  }
  return sampling;
}

// A chirp may be demodulated anywhere in its sweep, and scripts may leave any number in an emission.
bool listens_to_harmonic(const RowColumn& description) {
  const Pulse& sent = description.pulse;
  const double frequency = description.demodulation_frequency;
  if (description.scheme == RowColumnScheme::hero_pa) return false;
  if (!(frequency > sent.center_frequency / 4 && frequency < 6 * sent.center_frequency)) return false;
  if (sent.chirp && (frequency - sent.chirp->start_frequency) * (frequency - sent.chirp->end_frequency) <= 0)
    return false;
  return received_at(sent, frequency).is_harmonic();
}

// The demodulation frequency is where the operator expects the echoes, as in harmonic imaging.
Pulse expected_echo(const RowColumn& description, std::vector<std::string>& notes) {
  Pulse pulse = description.pulse;
  const double frequency = description.demodulation_frequency;
  if (listens_to_harmonic(description)) {
    notes.push_back(
        fmt::format("a harmonic is imaged: the emission is at {:.3g} MHz, and the demodulation at {:.3g} MHz",
                    pulse.center_frequency / 1e6, frequency / 1e6));
    return received_at(pulse, frequency);
  }
  if (pulse.chirp) return pulse;
  if (frequency > 0) {
    const double detuning = std::abs(pulse.center_frequency - frequency);
    if (pulse.bandwidth && detuning < 0.4 * frequency) *pulse.bandwidth += detuning;
    pulse.center_frequency = frequency;
  } else if (pulse.center_frequency == 0) {
    pulse.center_frequency = description.sampling_frequency / 4;
    notes.emplace_back("no centre frequency is stated; a quarter of the sampling frequency is assumed");
  }
  return pulse;
}

void check_row_column_numbers(const RowColumn& description) {
  const auto require_positive = [](double value, std::string_view name) {
    if (!std::isfinite(value) || value <= 0)
      throw InputError("the {} must be positive, not {:g}", name, value);
  };
  require_positive(description.sampling_frequency, "sampling frequency");
  require_positive(description.sound_speed, "sound speed");
  if (description.demodulation_frequency != 0) {
    require_positive(description.demodulation_frequency, "demodulation frequency");
  }
  if (!std::isfinite(description.time_offset)) throw InputError("the time offset is not a finite number");
}

}  // namespace

RowColumnScheme row_column_scheme(int number) {
  if (number < 0 || number >= static_cast<int>(row_column_scheme_names.size())) {
    throw InputError("acquisition kind {} is unknown", number);
  }
  return static_cast<RowColumnScheme>(number);
}

std::string_view scheme_name(RowColumnScheme scheme) {
  return row_column_scheme_names.at(static_cast<std::size_t>(scheme));
}

void RowColumnEvent::set_orientation(int byte) {
  if (byte < 0 || byte / 16 > 2 || byte % 16 > 2) {
    throw InputError("orientation {:#04x} is not 16 * transmit + receive, with 0 none, 1 rows and 2 columns",
                     byte);
  }
  transmit = static_cast<Lines>(byte / 16);
  receive = static_cast<Lines>(byte % 16);
}

void RowColumnEvent::set_polar_focus(double degrees, double distance) {
  const double radians = degrees * pi / 180;
  const bool plane = std::isinf(distance);
  angle = plane ? radians : 0;
  depth = plane ? HUGE_VAL : distance * std::cos(radians);
  offset = plane ? 0 : distance * std::sin(radians);
}

RawLayout row_column_layout(SampleKind kind, bool complex, int channels, int events, int samples,
                            std::size_t channel_samples, std::size_t stored_channels, Contrast contrast) {
  RawLayout layout = RawLayout::by_channel(kind, complex, channels, events, samples);
  layout.contrast = contrast;
  layout.event_stride *= layout.firings_per_event();
  if (layout.event_stride * events > channel_samples) {
    throw InputError("{} traces of {} samples do not fit in a stored channel of {} samples",
                     static_cast<double>(events) * layout.firings_per_event(), samples, channel_samples);
  }
  layout.channel_stride = channel_samples;
  layout.frame_samples = channel_samples * stored_channels;
  return layout;
}

glm::dmat4 centered_transform(int columns, int rows, const std::array<double, 2>& pitch) {
  glm::dmat4 transform(1);
  transform[3] = {(columns - 1) * pitch[0] / 2, (rows - 1) * pitch[1] / 2, 0, 1};
  return transform;
}

Acquisition row_column_acquisition(const RowColumn& description) {
  validate(description.raw);
  check_row_column_numbers(description);
  Acquisition acquisition{.scheme = std::string(scheme_name(description.scheme)),
                          .raw = description.raw,
                          .sampling = row_column_sampling(description),
                          .sound_speed = description.sound_speed,
                          .frame_rate = description.frame_rate};
  if (description.readi_groups > 1) {
    acquisition.scheme +=
        fmt::format(", READI group {} of {}", description.readi_group, description.readi_groups);
  }
  acquisition.pulse = expected_echo(description, acquisition.notes);
  acquisition.groups =
      row_column_groups(description, description.sound_speed / acquisition.pulse.center_frequency);
  set_row_column_code(description, acquisition);
  validate(acquisition);
  return acquisition;
}

}  // namespace glbeam
