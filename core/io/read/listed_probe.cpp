#include "core/io/read/listed_probe.hpp"

#include <cmath>
#include <numeric>

#include "core/schemes/aperture.hpp"
#include "core/schemes/waves.hpp"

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

Probe listed_elements(std::span<const double> rows, std::size_t elements, double metres_per_unit) {
  if (elements > max_channels)
    throw InputError("the probe has {} elements; the limit is {}", elements, max_channels);
  const auto value = [&](std::size_t row, std::size_t element) {
    const double number = row * elements < rows.size() ? rows[row * elements + element] : 0;
    if (!std::isfinite(number)) throw InputError("element {} has a position or angle of {}", element, number);
    return number;
  };
  Probe probe;
  for (std::size_t element = 0; element < elements; ++element) {
    probe.push_back({Vec3(value(0, element), value(1, element), value(2, element)) * metres_per_unit,
                     steering(value(3, element), value(4, element))});
  }
  return probe;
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
  Probe probe = listed_elements(rows, elements, metres_per_unit);
  if (std::ranges::any_of(probe, [](const Element& element) { return element.normal != Vec3(0, 0, 1); }))
    return probe;
  std::vector<Vec3> positions(probe.size());
  std::ranges::transform(probe, positions.begin(), &Element::position);
  return probe_from_positions(positions);
}

Probe oriented_probe(std::span<const double> rows, std::size_t elements, double metres_per_unit) {
  const Probe probe = listed_elements(rows, elements, metres_per_unit);
  const bool flat = std::ranges::all_of(probe, [&](const Element& element) {
    return std::abs(element.position.z - probe.front().position.z) < Aperture::length_tolerance;
  });
  return flat && rows.size() > 3 * elements ? probe : probe_from_rows(rows, elements, metres_per_unit);
}

Probe probe_from_faces(std::span<const Vec3> positions, std::span<const Vec3> long_axes,
                       std::span<const Vec3> short_axes) {
  Probe probe;
  const Vec3 middle =
      std::accumulate(positions.begin(), positions.end(), Vec3(0)) / static_cast<double>(positions.size());
  double forward = 0;
  double inward = 0;
  for (std::size_t element = 0; element < positions.size(); ++element) {
    const Vec3 along = glm::normalize(long_axes[element]);
    const Vec3 aside = glm::normalize(short_axes[element]);
    if (!(std::abs(glm::dot(along, aside)) < 0.05)) return probe_from_positions(positions);
    const Vec3 normal = glm::normalize(glm::cross(along, aside));
    probe.push_back({positions[element], normal});
    forward += normal.z / static_cast<double>(positions.size());
    inward += glm::dot(normal, middle - positions[element]);
  }
  // Writers differ in the order of the axes. A probe faces +z, and a ring its middle.
  if (std::abs(forward) > 0.1 ? forward < 0 : inward < -Aperture::length_tolerance) {
    for (Element& element : probe) element.normal = Vec3(0) - element.normal;
  }
  return probe;
}

Probe active_elements(const Probe& probe, std::span<const double> weights) {
  Probe active;
  for (std::size_t element = 0; element < probe.size(); ++element) {
    if (weights.empty() || weights[element] != 0) active.push_back(probe[element]);
  }
  return active;
}

ListedProbe::ListedProbe(Probe probe) : probe_(std::move(probe)), axes_(crossed_line_axes(probe_)) {}

std::vector<Receiver> ListedProbe::receivers() const {
  std::vector<Receiver> receivers = probe_receivers(probe_);
  for (std::size_t line = 0; line < axes_.size(); ++line) receivers[line].axis = axes_[line];
  return receivers;
}

Transmit ListedProbe::fitted_wave(std::span<const double> times, const Acquisition& acquisition) const {
  std::optional<Vec3> axis;
  for (std::size_t element = 0; element < times.size(); ++element) {
    if (!row_column() || std::isnan(times[element])) continue;
    if (axis && axis != axes_[element]) {
      throw InputError(
          "a transmit fires rows and columns of a row-column probe at once; expected one or the other");
    }
    axis = axes_[element];
  }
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
  glbeam::set_sequence(
      recording.acquisition, receivers(), std::move(events),
      [&](std::span<const double> times) { return fitted_wave(times, recording.acquisition); });
}

}  // namespace glbeam::io
