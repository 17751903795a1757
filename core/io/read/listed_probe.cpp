#include "core/io/read/listed_probe.hpp"

#include <cmath>

#include "core/model/aperture.hpp"
#include "core/model/waves.hpp"

namespace glbeam::io {
namespace {

constexpr std::size_t fewest_crossed_lines = 4;

// How many elements from `first` on differ only along `axis`.
std::size_t straight_run(const Probe& probe, std::size_t first, const Vec3& axis) {
  std::size_t end = first;
  while (end < probe.size() && glm::length(across(probe[end].position - probe[first].position, axis)) <
                                   Aperture::length_tolerance) {
    ++end;
  }
  return end - first;
}

std::vector<Vec3> crossed_line_axes(const Probe& probe) {
  for (const auto& [one, other] :
       {std::pair(Vec3(1, 0, 0), Vec3(0, 1, 0)), std::pair(Vec3(0, 1, 0), Vec3(1, 0, 0))}) {
    const std::size_t first = straight_run(probe, 0, one);
    const std::size_t second = straight_run(probe, first, other);
    if (first + second != probe.size() || std::min(first, second) < fewest_crossed_lines) continue;
    std::vector<Vec3> axes(first, other);
    axes.resize(probe.size(), one);
    return axes;
  }
  return {};
}

void note_opposite_signs(std::span<const double> weights, Recording& recording) {
  double sum = 0;
  double magnitude = 0;
  for (const double weight : weights) {
    sum += weight;
    magnitude += std::abs(weight);
  }
  if (!(std::abs(sum) < 0.25 * magnitude)) return;
  recording.note(
      "some transmits drive elements with opposite signs, as a code does, but are beamformed as single "
      "waves; a TOML description can state a Hadamard code");
}

}  // namespace

std::vector<double> position_rows(const NodePtr& node, std::string_view path, std::size_t elements) {
  const ArrayFormat format = node->require_array(path)->format();
  std::vector<double> values = node->numbers(path);
  Shape shape = format.shape;
  // pyuff-ustb gives the elements of a matrix probe two axes.
  if (shape.size() == 3) shape = {shape[0], shape[1] * shape[2]};
  if (shape.size() != 2 || (shape[0] != elements && shape[1] != elements) || values.size() < 3 * elements) {
    throw InputError("{} is {}; expected x, y and z for each of {} channels", node->path_to(path),
                     format.text(), elements);
  }
  if (shape[1] == elements) return values;
  std::vector<double> rows(values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    rows[index % shape[1] * elements + index / shape[1]] = values[index];
  }
  return rows;
}

Probe probe_from_rows(std::span<const double> rows, std::size_t elements, double metres_per_unit) {
  if (elements > max_channels)
    throw InputError("the probe has {} elements; the limit is {}", elements, max_channels);
  const auto value = [&](std::size_t row, std::size_t element) {
    const double number = row * elements < rows.size() ? rows[row * elements + element] : 0;
    if (!std::isfinite(number)) throw InputError("element {} has a position or angle of {}", element, number);
    return number;
  };
  std::vector<Vec3> positions;
  Probe probe;
  for (std::size_t element = 0; element < elements; ++element) {
    positions.push_back(Vec3(value(0, element), value(1, element), value(2, element)) * metres_per_unit);
    probe.push_back({positions.back(), steering(value(3, element), value(4, element))});
  }
  const bool turned =
      std::ranges::any_of(probe, [](const Element& element) { return element.normal != Vec3(0, 0, 1); });
  return turned ? probe : probe_from_positions(positions);
}

ListedProbe::ListedProbe(Probe probe) : probe_(std::move(probe)), axes_(crossed_line_axes(probe_)) {}

std::vector<Receiver> ListedProbe::receivers() const {
  std::vector<Receiver> receivers = probe_receivers(probe_);
  for (std::size_t line = 0; line < axes_.size(); ++line) receivers[line].axis = axes_[line];
  return receivers;
}

Transmit ListedProbe::wave(std::vector<double> times, std::span<const double> weights,
                           Recording& recording) const {
  note_opposite_signs(weights, recording);
  std::optional<Vec3> axis;
  for (std::size_t element = 0; element < times.size(); ++element) {
    if (!weights.empty() && weights[element] == 0) times[element] = NAN;
    if (!row_column() || std::isnan(times[element])) continue;
    if (axis && axis != axes_[element]) {
      throw InputError(
          "a transmit fires rows and columns of a row-column probe at once; expected one or the other");
    }
    axis = axes_[element];
  }
  const Acquisition& acquisition = recording.acquisition;
  Transmit transmit =
      wave_from_delays(probe_, times, acquisition.sound_speed, acquisition.pulse.center_frequency);
  if (!axis || transmit.wave == Wave::plane) return transmit;
  if (transmit.wave != Wave::point) {
    throw InputError(
        "the delays of a transmit on a row-column probe make neither a plane wave nor a line focus");
  }
  // What is a point in the plane across the lines is a line in space.
  transmit.wave = Wave::line;
  transmit.axis = *axis;
  for (BeamSides& sides : transmit.beam) {
    if (std::abs(glm::dot(sides.across, *axis)) > 0.5) sides = {};
  }
  return transmit;
}

void ListedProbe::set_sequence(std::vector<ListedEvent> events, Recording& recording) const {
  glbeam::set_sequence(recording.acquisition, receivers(), std::move(events),
                       [&](std::span<const double> times) {
                         return wave({times.begin(), times.end()}, {}, recording);
                       });
}

std::vector<Group> ListedProbe::groups(std::vector<Transmit> transmits) const {
  std::vector<Group> groups = probe_groups(probe_, std::move(transmits));
  groups.front().receivers = receivers();
  return groups;
}

}  // namespace glbeam::io
