#include "core/schemes/row_column_groups.hpp"

#include <algorithm>

#include "core/model/error.hpp"
#include "core/model/hadamard.hpp"
#include "core/schemes/row_column_face.hpp"
#include "core/schemes/waves.hpp"

namespace glbeam {
namespace {

// The index, 0 for x or 1 for y, of the axis along which lines are spaced.
int spacing_axis(Lines lines) { return lines == Lines::rows ? 1 : 0; }

Vec3 world_axis(int index) { return index == 0 ? Vec3(1, 0, 0) : Vec3(0, 1, 0); }

Side side_of(const RowColumn& description, int axis) {
  return description.sides ? description.sides->at(axis) : Side{description.raw.channels};
}

struct CodedLine {
  int line = 0;
  int event = 0;
  double weight = 1;
};

// Which line each decoded event stands for.
std::vector<CodedLine> coded_lines(const RowColumn& description) {
  const int events = description.raw.events;
  std::vector<CodedLine> lines;
  if (description.scheme == RowColumnScheme::uforces || description.scheme == RowColumnScheme::uhercules) {
    if (events < 2 || static_cast<int>(description.sparse_elements.size()) < events - 1) {
      throw InputError(
          "{} needs at least 2 events, and a sparse element for each but the first; there are {} and {}",
          scheme_name(description.scheme), events, description.sparse_elements.size());
    }
    for (int event = 1; event < events; ++event) {
      const int line = description.sparse_elements[event - 1];
      if (line < 0 || line >= max_channels)
        throw InputError("sparse element {} is not a line of the array", line);
      lines.push_back({line, event});
    }
    return lines;
  }
  const int groups = std::max(description.readi_groups, 1);
  for (int block = 0; block < groups; ++block) {
    const double sign = groups > 1 ? hadamard_sign(groups, description.readi_group, block) : 1;
    for (int event = 0; event < events; ++event) lines.push_back({block * events + event, event, sign});
  }
  return lines;
}

std::vector<Receiver> line_receivers(const ArrayFace& face, int axis, const Side& side, const Vec3& level) {
  std::vector<Receiver> receivers;
  receivers.reserve(side.lines);
  for (int line = 0; line < side.lines; ++line) {
    receivers.push_back(
        {face.on_line(axis, line, level), face.normal, face.axes[1 - axis], side.first_channel + line});
  }
  return receivers;
}

// Where the lines that receive cross the `place`th of the others.
void add_patches(Group& group, const RowColumn& description, const ArrayFace& face, int axis, double place,
                 int event) {
  const Side side = side_of(description, axis);
  const Vec3 first = face.corner + face.step(1 - axis) * place;
  for (int line = 0; line < side.lines; ++line) {
    group.receivers.push_back({.position = first + face.step(axis) * static_cast<double>(line),
                               .normal = face.normal,
                               .channel = side.first_channel + line,
                               .event = event,
                               .weight = event == 0 ? 1 / std::sqrt(description.raw.events) : 1});
  }
}

Transmit event_wave(const RowColumn& description, const RowColumnEvent& event, const Probe& corners,
                    double wavelength) {
  if (event.transmit == Lines::none) return light_pulse(description.time_offset);
  if (!std::isfinite(event.angle) || std::isnan(event.depth) || !std::isfinite(event.offset)) {
    throw InputError("a transmit's angle or focus is not a number");
  }
  const int axis = spacing_axis(event.transmit);
  const Vec3 forward(0, 0, 1);
  if (std::isinf(event.depth)) {
    const Vec3 direction = world_axis(axis) * std::sin(event.angle) + forward * std::cos(event.angle);
    return passing(plane_wave(corners, direction, wavelength), Vec3(0), description.time_offset,
                   description.sound_speed);
  }
  const Vec3 focus = world_axis(axis) * event.offset + forward * event.depth;
  return passing(line_wave(corners, focus, world_axis(1 - axis), wavelength), focus, description.time_offset,
                 description.sound_speed);
}

Group forces_group(const RowColumn& description, double wavelength) {
  const RowColumnEvent& event = description.events.front();
  const ArrayFace face(description);
  const int axis = spacing_axis(event.receive);
  const Vec3 elevation = face.axes[1 - axis];
  const bool focused = std::isfinite(event.depth) && event.depth != 0;
  const Vec3 slice = world_axis(1 - axis) * event.offset;
  Group group{.receivers = line_receivers(face, axis, side_of(description, axis), slice)};
  for (const CodedLine& coded : coded_lines(description)) {
    const Element line{face.on_line(axis, coded.line, slice), face.normal};
    Transmit transmit = line_wave({&line, 1}, line.position, elevation, wavelength);
    if (focused) transmit.axial_focus = AxialFocus{.depth = event.depth};
    transmit.time_zero = description.time_offset;
    transmit.event = coded.event;
    transmit.weight = coded.weight;
    group.transmits.push_back(std::move(transmit));
  }
  return group;
}

Group hercules_group(const RowColumn& description, double wavelength) {
  const RowColumnEvent& event = description.events.front();
  const ArrayFace face(description);
  const int axis = spacing_axis(event.receive);
  const int other_lines = description.scheme == RowColumnScheme::uhercules
                              ? side_of(description, 1 - axis).lines
                              : description.raw.events;
  const Probe corners = face.corners(axis, side_of(description, axis).lines, other_lines);
  Group group{{event_wave(description, event, corners, wavelength)}};
  for (const CodedLine& coded : coded_lines(description))
    add_patches(group, description, face, axis, coded.line, coded.event);
  return group;
}

// The successive events of HEXDoppler in which the same lines receive: one for each bin of the other lines.
struct Half {
  int first = 0;
  int bins = 0;
};

std::vector<Half> hexdoppler_halves(const RowColumn& description) {
  const std::vector<RowColumnEvent>& events = description.events;
  std::vector<Half> halves(1);
  for (int index = 0; index < description.raw.events; ++index) {
    if (events.size() > 1 && events[index].receive != events[halves.back().first].receive)
      halves.push_back({index});
    ++halves.back().bins;
  }
  if (halves.size() > 2)
    throw InputError("HEXDoppler changes the lines that receive once, not {} times", halves.size() - 1);
  return halves;
}

// HERCULES with patches as long as a bin.
Group hexdoppler_group(const RowColumn& description, const Half& half, double wavelength) {
  const RowColumnEvent& event = description.events[half.first];
  const ArrayFace face(description);
  const int axis = spacing_axis(event.receive);
  const int lines = side_of(description, 1 - axis).lines;
  const int stated = description.bin_lines.at(1 - axis);
  const std::string_view coded = axis == 0 ? "rows" : "columns";
  if (stated == 0 && lines % half.bins != 0)
    throw InputError("HEXDoppler cannot share {} {} evenly among {} bins", lines, coded, half.bins);
  const int width = stated == 0 ? lines / half.bins : stated;
  if (width < 1 || width > lines / half.bins)
    throw InputError("HEXDoppler has {} bins of {} {}, but the array has {}", half.bins, width, coded, lines);
  const Probe corners = face.corners(axis, side_of(description, axis).lines, lines);
  Group group{{event_wave(description, event, corners, wavelength)}};
  group.transmits.front().event = half.first;
  for (int bin = 0; bin < half.bins; ++bin)
    add_patches(group, description, face, axis, bin * width + (width - 1) / 2.0, bin);
  return group;
}

// Plane waves and virtual line sources: one group for each kind of line that receives.
std::vector<Group> compounding_groups(const RowColumn& description, double wavelength) {
  const ArrayFace face(description);
  std::vector<Group> groups;
  for (const Lines receive : {Lines::columns, Lines::rows}) {
    const int axis = spacing_axis(receive);
    const Side side = side_of(description, axis);
    Group group;
    for (int index = 0; index < description.raw.events; ++index) {
      const RowColumnEvent& event = description.events[description.events.size() == 1 ? 0 : index];
      if (event.receive != receive) continue;
      group.transmits.push_back(
          event_wave(description, event, face.corners(axis, side.lines, side_of(description, 1 - axis).lines),
                     wavelength));
      group.transmits.back().event = index;
    }
    if (group.transmits.empty()) continue;
    group.receivers = line_receivers(face, axis, side, Vec3(0));
    groups.push_back(std::move(group));
  }
  return groups;
}

void check_row_column_events(const RowColumn& description) {
  const std::size_t count = description.events.size();
  if (count != 1 && count != static_cast<std::size_t>(description.raw.events)) {
    throw InputError("{} foci and orientations are given for {} events", count, description.raw.events);
  }
  if (std::ranges::any_of(description.events,
                          [](const auto& event) { return event.receive == Lines::none; })) {
    throw InputError("the receive orientation must be rows or columns");
  }
  if (description.readi_groups <= 1) return;
  if (description.scheme != RowColumnScheme::forces) {
    throw InputError("READI groups are for FORCES, not {}", scheme_name(description.scheme));
  }
  if (!is_hadamard_order(description.readi_groups) || description.readi_group < 0 ||
      description.readi_group >= description.readi_groups) {
    throw InputError(
        "there is no READI group {} of {}: the count must be a Hadamard order, and groups count from 0",
        description.readi_group, description.readi_groups);
  }
  if (const int lines = description.readi_groups * description.raw.events; lines > max_events)
    throw InputError("{} lines in all READI groups are more than the limit of {}", lines, max_events);
}

}  // namespace

std::vector<Group> row_column_groups(const RowColumn& description, double wavelength) {
  switch (description.scheme) {
    case RowColumnScheme::forces:
    case RowColumnScheme::uforces:
      check_row_column_events(description);
      return {forces_group(description, wavelength)};
    case RowColumnScheme::hercules:
    case RowColumnScheme::uhercules:
    case RowColumnScheme::hero_pa:
      check_row_column_events(description);
      return {hercules_group(description, wavelength)};
    case RowColumnScheme::vls:
    case RowColumnScheme::tpw:
    case RowColumnScheme::flash:
    case RowColumnScheme::xdoppler:
      check_row_column_events(description);
      return compounding_groups(description, wavelength);
    case RowColumnScheme::hexdoppler: {
      check_row_column_events(description);
      std::vector<Group> groups;
      for (const Half& half : hexdoppler_halves(description))
        groups.push_back(hexdoppler_group(description, half, wavelength));
      return groups;
    }
    default:
      throw InputError(
          "{} is only a name: no description of what it fires is published, so it cannot be beamformed",
          scheme_name(description.scheme));
  }
}

void set_row_column_code(const RowColumn& description, Acquisition& acquisition) {
  acquisition.code = description.code;
  if (description.scheme != RowColumnScheme::hexdoppler || description.code == Decode::none) return;
  acquisition.code = Decode::matrix;
  for (const auto& [first, bins] : hexdoppler_halves(description)) {
    if (!is_hadamard_order(bins))
      throw InputError("a half of HEXDoppler has {} bins, and there is no Hadamard code of that order", bins);
    for (int bin = 0; bin < bins; ++bin) {
      std::vector<double>& weights = acquisition.decode_matrix.emplace_back(description.raw.events);
      std::ranges::copy(decoding_weights(Decode::hadamard, {}, bins, bin), weights.begin() + first);
    }
  }
}

}  // namespace glbeam
