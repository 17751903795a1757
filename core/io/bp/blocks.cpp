#include "core/io/bp/blocks.hpp"

#include <utility>

#include "core/model/error.hpp"
#include "core/schemes/filter_design.hpp"

namespace glbeam::io::bp {
namespace {

constexpr std::string_view sequence_name = "acquisition parameters";

RowColumnEvent focus_event(const FocusBlock& focus, Parameters& parameters) {
  RowColumnEvent event;
  event.set_orientation(static_cast<int>(focus.orientation & 0xFF));
  if (focus.offset == 0) {
    event.set_polar_focus(focus.degrees, focus.depth);
  } else {
    event.angle = focus.degrees * pi / 180;
    event.depth = focus.depth;
    event.offset = focus.offset;
  }
  const RowColumnScheme scheme = parameters.description.scheme;
  const bool slice = scheme == RowColumnScheme::forces || scheme == RowColumnScheme::uforces;
  if (focus.degrees != 0 && std::isinf(focus.depth) && slice) {
    parameters.warnings.push_back(fmt::format(
        "the slice is steered by {:g} degrees in elevation, but is imaged as if it were not", focus.degrees));
  } else if (focus.degrees != 0 && std::isfinite(focus.depth) && focus.offset != 0) {
    parameters.notes.push_back(fmt::format(
        "the focus is at its stated offset and depth; its steering angle of {:g} degrees is not used",
        focus.degrees));
  }
  return event;
}

std::vector<RowColumnEvent> oriented_events(Bytes& file, std::int32_t offset, std::size_t count) {
  std::vector<RowColumnEvent> events;
  for (const std::uint8_t byte : read_records<std::uint8_t>(file, offset, count, "orientations")) {
    events.emplace_back().set_orientation(byte);
  }
  return events;
}

std::vector<RowColumnEvent> tpw_events(Bytes& file, const TpwBlock& block, std::size_t count) {
  std::vector<RowColumnEvent> events = oriented_events(file, block.orientations_offset, count);
  const auto degrees = read_records<float>(file, block.degrees_offset, count, "steering angles");
  for (std::size_t index = 0; index < count; ++index) events[index].set_polar_focus(degrees[index], HUGE_VAL);
  return events;
}

std::vector<RowColumnEvent> vls_events(Bytes& file, const VlsBlock& block, std::size_t count) {
  std::vector<RowColumnEvent> events = oriented_events(file, block.orientations_offset, count);
  const auto depths = read_records<float>(file, block.depths_offset, count, "focal depths");
  const auto offsets = read_records<float>(file, block.offsets_offset, count, "origin offsets");
  for (std::size_t index = 0; index < count; ++index) {
    events[index].depth = depths[index];
    events[index].offset = offsets[index];
  }
  return events;
}

std::vector<RowColumnEvent> half_events(const std::array<std::int32_t, 2>& halves,
                                        const RowColumn& description) {
  if (halves[0] < 0 || halves[1] < 0 || halves[0] != description.raw.events - halves[1]) {
    throw InputError("the halves of {} have {} and {} events, but the file has {}",
                     scheme_name(description.scheme), halves[0], halves[1], description.raw.events);
  }
  std::vector<RowColumnEvent> events(halves[0]);
  events.resize(description.raw.events, {Lines::columns, Lines::rows});
  return events;
}

}  // namespace

void require_block(const Bytes& file, std::int32_t offset, std::uint64_t bytes, std::string_view name) {
  if (offset == absent) throw InputError("the block of {} is missing", name);
  if (offset < 0 || offset + bytes > file.size()) {
    throw InputError("truncated or damaged: the {} would take {} bytes from byte {}, but the file has {}",
                     name, bytes, offset, file.size());
  }
}

Emitted read_emission(Bytes& file, std::int32_t offset, std::size_t index) {
  if (offset == absent) return {};
  const auto positive = [](float value) { return std::isfinite(value) && value > 0; };
  const auto emission = read_record<Emission>(file, offset, index, "emission descriptors");
  if (emission.kind == EmissionKind::sine) {
    const auto [cycles, frequency] = read_record<SineBlock>(file, emission.offset, 0, "emission parameters");
    if (cycles == 0 || frequency == 0) return {{.center_frequency = positive(frequency) ? frequency : 0}};
    if (!positive(cycles) || !positive(frequency)) {
      throw InputError("an emission of {:g} cycles at {:g} Hz is impossible", cycles, frequency);
    }
    return {sine_pulse(frequency, cycles), static_cast<double>(cycles) / frequency};
  }
  if (emission.kind != EmissionKind::chirp)
    throw InputError("emission kind {} is not supported; 0 (sine) and 1 (chirp) are",
                     static_cast<int>(emission.kind));
  const auto [duration, start, end] =
      read_record<ChirpBlock>(file, emission.offset, 0, "emission parameters");
  if (!positive(duration) || !positive(start) || !positive(end)) {
    throw InputError("a chirp of {:g} s from {:g} to {:g} Hz is impossible", duration, start, end);
  }
  return {chirp_pulse({duration, start, end}), duration};
}

void read_sequence(Bytes& file, std::int32_t offset, std::size_t acquisition, int version,
                   Parameters& parameters) {
  RowColumn& description = parameters.description;
  const std::size_t count = description.raw.events;
  const std::size_t shared_index = version == 2 ? 0 : acquisition;
  switch (description.scheme) {
    case RowColumnScheme::forces:
    case RowColumnScheme::hercules:
      description.events = {
          focus_event(read_record<FocusBlock>(file, offset, acquisition, sequence_name), parameters)};
      break;
    case RowColumnScheme::uforces:
    case RowColumnScheme::uhercules: {
      const auto block = read_record<SparseBlock>(file, offset, acquisition, sequence_name);
      const auto lines = read_records<std::int16_t>(file, block.lines_offset, count - 1, "sparse elements");
      description.events = {focus_event(block.focus, parameters)};
      description.sparse_elements.assign(lines.begin(), lines.end());
      break;
    }
    case RowColumnScheme::tpw:
      description.events =
          tpw_events(file, read_record<TpwBlock>(file, offset, shared_index, sequence_name), count);
      break;
    case RowColumnScheme::vls:
      description.events =
          vls_events(file, read_record<VlsBlock>(file, offset, shared_index, sequence_name), count);
      break;
    case RowColumnScheme::hero_pa:
      description.events[0].set_orientation(
          static_cast<int>(read_record<std::uint32_t>(file, offset, shared_index, sequence_name) & 0xFF));
      break;
    case RowColumnScheme::flash:
      parameters.notes.emplace_back(
          "Flash stores no transmit; an unsteered plane wave, received on the columns, is assumed");
      break;
    case RowColumnScheme::hexdoppler: {
      const auto block = read_record<HexDopplerBlock>(file, offset, 0, sequence_name);
      description.events = half_events(block.bins, description);
      description.bin_lines = {block.bin_lines[1], block.bin_lines[0]};
      break;
    }
    case RowColumnScheme::xdoppler: {
      const auto block = read_record<XDopplerBlock>(file, offset, 0, sequence_name);
      const auto degrees = read_records<float>(file, block.degrees_offset, count, "steering angles");
      description.events = half_events(block.angles, description);
      for (std::size_t index = 0; index < count; ++index)
        description.events[index].set_polar_focus(degrees[index], HUGE_VAL);
      if (std::exchange(description.code, Decode::none) != Decode::none)
        parameters.warnings.emplace_back(
            "the file states a Hadamard code, which XDoppler does not have; nothing is decoded");
      break;
    }
    default:  // The builder refuses these by name.
      break;
  }
}

}  // namespace glbeam::io::bp
