// What the electrodes of a row-column array do in each scheme.
#include <algorithm>
#include <glm/matrix.hpp>

#include "core/model/hadamard.hpp"
#include "core/simulate/rig.hpp"

namespace glbeam::simulate {
namespace {

class RowColumnWiring {
 public:
  RowColumnWiring(const RowColumn& description, const std::array<int, 2>& lines)
      : description_(description), lines_(lines), to_world_(glm::inverse(description.transform)) {}

  // Each biased line fires alone, and the lines of the same kind listen.
  void wire_forces(Rig& rig) const {
    const RowColumnEvent& event = description_.events.front();
    const int axis = axis_of(event.receive);
    rig.listeners = {whole_lines(axis)};
    const int events = description_.raw.events;
    for (int line = 0; line < lines_[axis]; ++line) {
      const int groups = description_.readi_groups;
      const double sign = groups > 1 ? hadamard_sign(groups, description_.readi_group, line / events) : 1;
      rig.paths.push_back(
          {.shot = line, .event = groups > 1 ? line % events : code_column(line), .sign = sign});
      rig.shots.push_back(line_shot(event, axis, line));
    }
  }

  // The bias picks one patch of each listening line.
  void wire_hercules(Rig& rig) const {
    const RowColumnEvent& event = description_.events.front();
    const int axis = axis_of(event.receive);
    rig.shots = {aperture_shot(event)};
    for (int line = 0; line < lines_[1 - axis]; ++line) {
      Listeners& listeners = rig.listeners.emplace_back();
      for (int channel = 0; channel < description_.raw.channels; ++channel) {
        listeners.push_back({crossing(axis, channel, line)});
      }
      rig.paths.push_back({.listeners = line, .event = code_column(line)});
    }
  }

  void wire_compounding(Rig& rig) const {
    rig.listeners = {whole_lines(0), whole_lines(1)};
    for (int index = 0; index < description_.raw.events; ++index) {
      const RowColumnEvent& event = description_.events[description_.events.size() > 1 ? index : 0];
      rig.shots.push_back(aperture_shot(event));
      rig.paths.push_back({.shot = index, .listeners = axis_of(event.receive), .event = index});
    }
  }

 private:
  static int axis_of(Lines lines) { return lines == Lines::columns ? 0 : 1; }

  // Sparse schemes give the chosen lines a column of the code each; all others share column 0.
  [[nodiscard]] int code_column(int line) const {
    const std::vector<int>& chosen = description_.sparse_elements;
    if (chosen.empty()) return line;
    const auto found = std::ranges::find(chosen, line);
    return found == chosen.end() ? 0 : static_cast<int>(found - chosen.begin()) + 1;
  }

  [[nodiscard]] Patch crossing(int axis, int line, int other_line) const {
    glm::dvec4 point(0, 0, 0, 1);
    point[axis] = line * description_.pitch[axis];
    point[1 - axis] = other_line * description_.pitch[1 - axis];
    return {Vec3(to_world_ * point), Vec3(to_world_[2])};
  }

  [[nodiscard]] Patch electrode(int axis, int line) const {
    Patch patch = crossing(axis, line, 0);
    patch.axis = Vec3(to_world_[1 - axis]);
    return patch;
  }

  [[nodiscard]] Listeners whole_lines(int axis) const {
    Listeners listeners;
    for (int channel = 0; channel < description_.raw.channels; ++channel)
      listeners.push_back({electrode(axis, channel)});
    return listeners;
  }

  // The time, after the description's offset, at which a patch fires so that the wave has the event's shape.
  [[nodiscard]] double firing_time(const RowColumnEvent& event, double lateral, double z) const {
    const double path =
        std::isinf(event.depth)
            ? lateral * std::sin(event.angle) + z * std::cos(event.angle)
            : std::copysign(std::hypot(lateral - event.offset, z - event.depth), z - event.depth);
    return description_.time_offset + path / description_.sound_speed;
  }

  [[nodiscard]] Shot aperture_shot(const RowColumnEvent& event) const {
    if (event.transmit == Lines::none) return {.times = {description_.time_offset}};
    const int axis = axis_of(event.transmit);
    Shot shot{.cell = description_.pitch[axis]};
    for (int line = 0; line < lines_[axis]; ++line) {
      const Patch& patch = shot.patches.emplace_back(electrode(axis, line));
      shot.times.push_back(firing_time(event, patch.position[axis], patch.position.z));
    }
    return shot;
  }

  // The crossing lines focus a FORCES line along its length. The patch under the focus fires at the offset.
  [[nodiscard]] Shot line_shot(const RowColumnEvent& event, int axis, int line) const {
    if (std::isinf(event.depth)) return {{electrode(axis, line)}, {description_.time_offset}};
    Shot shot{.cell = description_.pitch[1 - axis]};
    for (int other_line = 0; other_line < lines_[1 - axis]; ++other_line) {
      const Patch& patch = shot.patches.emplace_back(crossing(axis, line, other_line));
      shot.times.push_back(firing_time(event, patch.position[1 - axis], 0) +
                           event.depth / description_.sound_speed);
    }
    return shot;
  }

  const RowColumn& description_;
  std::array<int, 2> lines_;
  glm::dmat4 to_world_;
};

}  // namespace

Rig row_column_rig(const RowColumn& description, const std::array<int, 2>& lines) {
  Rig rig{description.raw,
          {.rate = description.sampling_frequency},
          description.pulse,
          description.code,
          description.sound_speed};
  if (description.raw.complex) rig.sampling.mixing_frequency = description.demodulation_frequency;
  if (description.quadrature_pairs) rig.sampling.pair_gap = 1 / (4 * description.demodulation_frequency);

  const RowColumnWiring wiring(description, lines);
  switch (description.scheme) {
    case RowColumnScheme::forces:
    case RowColumnScheme::uforces:
      wiring.wire_forces(rig);
      break;
    case RowColumnScheme::hercules:
    case RowColumnScheme::uhercules:
    case RowColumnScheme::hero_pa:
      wiring.wire_hercules(rig);
      break;
    default:
      wiring.wire_compounding(rig);
  }
  return rig;
}

}  // namespace glbeam::simulate
