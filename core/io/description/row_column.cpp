// The [probe] and [transmit] tables of a description, for row-column probes.
#include <array>

#include "core/io/description/parts.hpp"
#include "core/schemes/row_column_groups.hpp"

namespace glbeam::io {
namespace {

using Scheme = RowColumnScheme;

Scheme described_scheme(Section& transmit) {
  constexpr std::array schemes{Scheme::forces,     Scheme::uforces, Scheme::hercules, Scheme::uhercules,
                               Scheme::hero_pa,    Scheme::tpw,     Scheme::vls,      Scheme::flash,
                               Scheme::hexdoppler, Scheme::xdoppler};
  return schemes.at(transmit.word("type", {"forces", "uforces", "hercules", "uhercules", "hero-pa", "tpw",
                                           "vls", "flash", "hexdoppler", "xdoppler"}));
}

bool is_forces(Scheme scheme) { return scheme == Scheme::forces || scheme == Scheme::uforces; }
bool is_compounding(Scheme scheme) {
  return scheme == Scheme::tpw || scheme == Scheme::vls || scheme == Scheme::flash ||
         scheme == Scheme::xdoppler;
}
bool has_halves(Scheme scheme) { return scheme == Scheme::hexdoppler || scheme == Scheme::xdoppler; }

std::vector<Lines> described_lines(Section& transmit, std::string_view key, std::size_t count) {
  std::vector<Lines> lines;
  for (const std::size_t word : transmit.words(key, {"rows", "columns"}))
    lines.push_back(word == 0 ? Lines::rows : Lines::columns);
  if (lines.size() != 1 && lines.size() != count) {
    throw transmit.error(key, fmt::format("has {} values; expected {}", lines.size(), count));
  }
  lines.resize(count, Lines{lines.front()});
  return lines;
}

std::vector<Lines> receiving_lines(Section& transmit, Scheme scheme, std::size_t count) {
  if (!has_halves(scheme) || count % 2 != 0 || transmit.has("receive_on"))
    return described_lines(transmit, "receive_on", count);
  std::vector<Lines> lines(count / 2, Lines::columns);
  lines.resize(count, Lines::rows);
  return lines;
}

std::vector<RowColumnEvent> described_events(Section& transmit, Scheme scheme, std::size_t count) {
  std::vector<RowColumnEvent> events;
  for (const Lines lines : receiving_lines(transmit, scheme, count)) {
    events.push_back({.transmit = lines == Lines::rows ? Lines::columns : Lines::rows, .receive = lines});
  }
  if (scheme == Scheme::hero_pa) {
    events.front().transmit = Lines::none;
    return events;
  }
  if (!is_forces(scheme) && transmit.has("transmit_on")) {
    const std::vector<Lines> lines = described_lines(transmit, "transmit_on", count);
    for (std::size_t index = 0; index < count; ++index) events[index].transmit = lines[index];
  }
  if (scheme == Scheme::hexdoppler) return events;
  const bool tilts = scheme == Scheme::tpw || scheme == Scheme::xdoppler;
  if (scheme == Scheme::vls || (!tilts && transmit.has("focus_depth_mm"))) {
    const std::vector<double> depths = transmit.list_of("focus_depth_mm", count);
    const std::vector<double> offsets = transmit.list_of("focus_offset_mm", count, 0);
    for (std::size_t index = 0; index < count; ++index) {
      events[index].depth = depths[index] * 1e-3;
      events[index].offset = offsets[index] * 1e-3;
    }
  } else if (!is_forces(scheme)) {
    const auto angles = transmit.angles("angles_deg", count, tilts ? std::nullopt : std::optional(0.0));
    for (std::size_t index = 0; index < count; ++index) events[index].angle = angles[index];
  }
  return events;
}

// The numbers of columns and rows. Unless stated, the code of HERCULES counts the lines that do not receive.
std::array<int, 2> described_line_counts(Section& probe, const RowColumn& description) {
  const RawLayout& raw = description.raw;
  if (probe.has("elements")) {
    const std::vector<int> counts = probe.indices("elements", max_channels + 1);
    if (counts.size() != 2 || std::ranges::min(counts) == 0)
      throw probe.error("elements", "must be [columns, rows]");
    return {counts[0], counts[1]};
  }
  if (description.scheme != Scheme::hercules && description.scheme != Scheme::hero_pa)
    return {raw.channels, raw.channels};
  if (description.events.front().receive == Lines::rows) return {raw.events, raw.channels};
  return {raw.channels, raw.events};
}

// The middles of the lines, which are enough to tell which of them fires first.
Probe line_middles(const std::array<int, 2>& counts, const std::array<double, 2>& pitch) {
  Probe middles = matrix_probe(counts[0], 1, pitch[0], pitch[1]);
  const Probe rows = matrix_probe(1, counts[1], pitch[0], pitch[1]);
  middles.insert(middles.end(), rows.begin(), rows.end());
  return middles;
}

}  // namespace

void describe_row_column(Section& probe, Section& transmit, Recording& recording) {
  Acquisition& acquisition = recording.acquisition;
  const Scheme scheme = described_scheme(transmit);
  const std::vector<double> pitch = probe.list_of("pitch_mm", 2);
  RowColumn description{
      .scheme = scheme,
      .raw = acquisition.raw,
      .sound_speed = acquisition.sound_speed,
      .pitch = {pitch[0] * 1e-3, pitch[1] * 1e-3},
      .events = described_events(transmit, scheme,
                                 is_compounding(scheme) || has_halves(scheme) ? acquisition.raw.events : 1)};
  if (has_halves(scheme) && !transmit.has("receive_on")) {
    acquisition.notes.emplace_back(
        "receive_on is not stated; the columns are taken to receive the first half of the events");
  }
  if (scheme == Scheme::uforces || scheme == Scheme::uhercules) {
    description.sparse_elements = transmit.indices("sparse_elements", max_channels);
    if (static_cast<int>(description.sparse_elements.size()) != acquisition.raw.events - 1) {
      throw transmit.error("sparse_elements",
                           fmt::format("has {} values; expected {}, one fewer than the events",
                                       description.sparse_elements.size(), acquisition.raw.events - 1));
    }
  }
  if (scheme == Scheme::forces && transmit.has("readi_groups")) {
    description.readi_groups = transmit.whole("readi_groups");
    description.readi_group = transmit.whole("readi_group");
  }

  const std::array<int, 2> counts = described_line_counts(probe, description);
  description.transform = centered_transform(counts[0], counts[1], description.pitch);
  // The channels are the lines that receive, or all columns and then all rows.
  const bool all_lines = acquisition.raw.channels == counts[0] + counts[1];
  description.sides = {Side{counts[0]}, Side{counts[1], all_lines ? counts[0] : 0}};
  for (const RowColumnEvent& event : description.events) {
    const int lines = counts.at(event.receive == Lines::rows ? 1 : 0);
    if (!all_lines && lines != description.raw.channels) {
      throw probe.error("elements", fmt::format("gives {} lines that receive; expected {}", lines,
                                                description.raw.channels));
    }
  }
  acquisition.groups = row_column_groups(description, recording.wavelength());

  const Probe middles = line_middles(counts, description.pitch);
  for (Group& group : acquisition.groups) {
    if (is_forces(scheme) || scheme == Scheme::hero_pa) continue;
    for (Transmit& wave : group.transmits)
      wave = described_timing(transmit, wave, middles, acquisition.sound_speed);
  }
  acquisition.scheme = scheme_name(scheme);
  description.code = is_compounding(scheme) ? Decode::none : Decode::hadamard;
  if (transmit.has("code"))
    description.code = static_cast<Decode>(transmit.word("code", {"none", "hadamard"}));
  set_row_column_code(description, acquisition);
}

}  // namespace glbeam::io
