#include "core/io/bp/inferences.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/schemes/filter_design.hpp"

namespace glbeam::io::bp {
namespace {

using LineCounts = std::array<double, 2>;  // Columns and rows.

std::array<Side, 2> rows_then_columns(int columns, int rows) { return {Side{columns, rows}, Side{rows}}; }

// Each count may be short by up to one line, by the same part on both sides.
std::optional<std::array<Side, 2>> sides_that_fit(const LineCounts& counts, int channels) {
  if (!(counts[0] >= 1 && counts[1] >= 1)) return {};
  const auto fits = [](double lack) { return lack > -0.25 && lack < 1.25; };
  const auto whole = [](double count) { return static_cast<int>(std::lround(count)); };
  if (const double lack = channels - std::ranges::max(counts); fits(lack))
    return std::array{Side{whole(counts[0] + lack)}, Side{whole(counts[1] + lack)}};
  const double lack = (channels - counts[0] - counts[1]) / 2;
  if (!fits(lack)) return {};
  const int rows = whole(counts[1] + lack);
  return rows_then_columns(channels - rows, rows);
}

// The channels of a Doppler scheme are one side's lines, or all rows and then all columns. The array's size
// tells which: as stated, from the distance of its corner to its middle, or from the bins.
void infer_sides(Parameters& parameters, const LineCounts& stated) {
  RowColumn& description = parameters.description;
  const int channels = description.raw.channels;
  if (description.scheme != RowColumnScheme::hexdoppler && description.scheme != RowColumnScheme::xdoppler) {
    if (std::ranges::min(stated) > 0 && stated[0] + stated[1] == channels)
      description.sides = rows_then_columns(static_cast<int>(stated[0]), static_cast<int>(stated[1]));
    return;
  }
  LineCounts centered{};
  LineCounts binned{};
  for (const int axis : {0, 1}) {
    const auto bins = std::ranges::count(description.events, axis == 0 ? Lines::columns : Lines::rows,
                                         &RowColumnEvent::transmit);
    centered.at(axis) = 2 * description.transform[3][axis] / description.pitch.at(axis);
    binned.at(axis) = static_cast<double>(bins) * description.bin_lines.at(axis);
  }
  for (const LineCounts& counts : {stated, centered, binned}) {
    description.sides = sides_that_fit(counts, channels);
    if (description.sides) return;
  }
  parameters.warnings.push_back(
      fmt::format("nothing tells whether the {} channels are one side of the array, or its rows and then its "
                  "columns; one side is assumed",
                  channels));
}

// The sum of a pulse and its inverse has nothing at the emission's frequency.
void expect_second_harmonic(Parameters& parameters) {
  RowColumn& description = parameters.description;
  const double sent = description.pulse.center_frequency;
  if (sent == 0) return;
  if (description.demodulation_frequency == 0) {
    description.pulse = received_at(description.pulse, 2 * sent);
    parameters.notes.push_back(
        fmt::format("no demodulation frequency is stated; A2 is imaged at twice the emission's, {:.3g} MHz",
                    2 * sent / 1e6));
  } else if (std::abs(description.demodulation_frequency / sent - 1) < 0.25) {
    parameters.notes.push_back(
        fmt::format("A2 cancels linear echoes at {:.3g} MHz, where the file demodulates; --center-frequency "
                    "{:.3g} shows their harmonic",
                    sent / 1e6, 2 * sent / 1e6));
  }
}

}  // namespace

void infer_frame_rate(Parameters& parameters, double ensemble_interval, double acquisition_duration) {
  const bool stated = ensemble_interval > 0;
  const double interval = stated || parameters.acquisitions > 1 ? ensemble_interval : acquisition_duration;
  if (!std::isfinite(interval) || interval <= 0) return;
  parameters.description.frame_rate = 1 / interval;
  if (!stated && parameters.ensembles > 1) {
    parameters.notes.push_back(
        fmt::format("no ensemble interval is stated; frames are taken to follow with no pause, at {:.4g} Hz",
                    1 / interval));
  }
}

void infer_unstated(Parameters& parameters, bool pulse_inversion, const std::array<std::uint32_t, 2>& lines) {
  const RowColumn& description = parameters.description;
  infer_sides(parameters, {static_cast<double>(lines[0]), static_cast<double>(lines[1])});
  if (pulse_inversion) expect_second_harmonic(parameters);
  if (description.quadrature_pairs && !description.raw.complex && description.demodulation_frequency == 0) {
    parameters.warnings.emplace_back(
        "band-pass sampling is stated with no demodulation frequency; the samples are taken as evenly "
        "spaced");
  }
  const glm::dmat4& transform = description.transform;
  if (transform[0][3] != 0 || transform[1][3] != 0 || transform[2][3] != 0) {
    parameters.warnings.emplace_back(
        "the transducer transform has a shift in its last row, which is not used; was it stored row by row?");
  }
}

}  // namespace glbeam::io::bp
