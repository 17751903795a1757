#include "core/model/row_column_groups.hpp"

#include <algorithm>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "core/model/error.hpp"
#include "core/model/hadamard.hpp"
#include "core/model/waves.hpp"

namespace glbeam {
namespace {

// The index, 0 for x or 1 for y, of the axis along which lines are spaced.
int spacing_axis(Lines lines) { return lines == Lines::rows ? 1 : 0; }

Vec3 world_axis(int index) { return index == 0 ? Vec3(1, 0, 0) : Vec3(0, 1, 0); }

// The face of the array in world coordinates.
struct ArrayFace {
  explicit ArrayFace(const RowColumn& description) : pitch(description.pitch) {
    const glm::dmat3 rotation(description.transform);
    const glm::dmat3 product = rotation * glm::transpose(rotation);
    for (int column = 0; column < 3; ++column) {
      if (!(glm::distance(product[column], glm::dmat3(1)[column]) < 2e-3) ||
          !std::isfinite(description.transform[3][column])) {
        throw InputError("the transducer transform must only turn, mirror and move the array");
      }
    }
    const glm::dmat3 inverse = glm::inverse(rotation);
    corner = inverse * -Vec3(description.transform[3]);
    axes = {glm::normalize(inverse[0]), glm::normalize(inverse[1])};
    normal = glm::normalize(inverse[2]);
  }

  [[nodiscard]] Vec3 step(int axis) const {
    if (!std::isfinite(pitch[axis]) || pitch[axis] <= 0) {
      throw InputError("the pitch along {} must be positive, not {:g} m", axis == 0 ? 'x' : 'y', pitch[axis]);
    }
    return axes[axis] * pitch[axis];
  }

  // The point of a line that is level with `point`.
  [[nodiscard]] Vec3 on_line(int axis, int line, const Vec3& point) const {
    const Vec3& along = axes[1 - axis];
    return across(corner + step(axis) * static_cast<double>(line), along) + along * glm::dot(point, along);
  }

  // Only the receiving lines are counted in a description. If those are centred on the world's origin, the
  // others are taken to be so too; if not, there are taken to be `other_lines` of them.
  [[nodiscard]] Probe corners(int receive_axis, int channels, int other_lines) const {
    const Vec3 one = step(receive_axis) * (channels - 1.0);
    const Vec3& other_axis = axes[1 - receive_axis];
    const bool centered = std::abs(glm::dot(corner + one / 2.0, axes[receive_axis])) < pitch[receive_axis];
    const double to_origin = -glm::dot(corner, other_axis);
    const Vec3 other =
        other_axis *
        (centered && to_origin >= 0 ? 2 * to_origin : pitch[1 - receive_axis] * (other_lines - 1));
    return {
        {corner, normal}, {corner + one, normal}, {corner + other, normal}, {corner + one + other, normal}};
  }

  std::array<double, 2> pitch;
  Vec3 corner{0};
  std::array<Vec3, 2> axes{};
  Vec3 normal{0};
};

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

std::vector<Receiver> line_receivers(const ArrayFace& face, int axis, int channels, const Vec3& level) {
  std::vector<Receiver> receivers;
  receivers.reserve(channels);
  for (int channel = 0; channel < channels; ++channel) {
    receivers.push_back({face.on_line(axis, channel, level), face.normal, face.axes[1 - axis], channel});
  }
  return receivers;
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
  Group group{.receivers = line_receivers(face, axis, description.raw.channels, slice)};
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
  const RawLayout& raw = description.raw;
  const int axis = spacing_axis(event.receive);
  const int other_lines = description.scheme == RowColumnScheme::uhercules ? raw.channels : raw.events;
  Group group{{event_wave(description, event, face.corners(axis, raw.channels, other_lines), wavelength)}};
  for (const CodedLine& coded : coded_lines(description)) {
    const Vec3 first = face.corner + face.step(1 - axis) * static_cast<double>(coded.line);
    for (int channel = 0; channel < raw.channels; ++channel) {
      group.receivers.push_back({.position = first + face.step(axis) * static_cast<double>(channel),
                                 .normal = face.normal,
                                 .channel = channel,
                                 .event = coded.event,
                                 .weight = coded.event == 0 ? 1 / std::sqrt(raw.events) : 1});
    }
  }
  return group;
}

// Plane waves and virtual line sources: one group for each kind of line that receives.
std::vector<Group> compounding_groups(const RowColumn& description, double wavelength) {
  const ArrayFace face(description);
  const int channels = description.raw.channels;
  std::vector<Group> groups;
  for (const Lines receive : {Lines::columns, Lines::rows}) {
    const int axis = spacing_axis(receive);
    Group group;
    for (int index = 0; index < description.raw.events; ++index) {
      const RowColumnEvent& event = description.events[description.events.size() == 1 ? 0 : index];
      if (event.receive != receive) continue;
      group.transmits.push_back(
          event_wave(description, event, face.corners(axis, channels, channels), wavelength));
      group.transmits.back().event = index;
    }
    if (group.transmits.empty()) continue;
    group.receivers = line_receivers(face, axis, channels, Vec3(0));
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
      check_row_column_events(description);
      return compounding_groups(description, wavelength);
    default:
      throw InputError(
          "{} is only a name: no description of what it fires is published, so it cannot be beamformed",
          scheme_name(description.scheme));
  }
}

}  // namespace glbeam
