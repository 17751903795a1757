#include "core/schemes/probe.hpp"

#include <cmath>

#include "core/model/error.hpp"

namespace glbeam {
namespace {

void check_probe_size(double elements, double pitch) {
  if (elements < 1 || elements > max_channels) {
    throw InputError("a probe has 1 to {} elements, not {}", max_channels, elements);
  }
  if (!std::isfinite(pitch) || pitch <= 0) throw InputError("the pitch must be positive, not {} m", pitch);
}

double centered_position(int index, int count, double pitch) { return (index - (count - 1) / 2.0) * pitch; }

}  // namespace

Probe linear_probe(int elements, double pitch) { return matrix_probe(elements, 1, pitch, pitch); }

Probe convex_probe(int elements, double pitch, double radius) {
  check_probe_size(elements, pitch);
  if (!std::isfinite(radius) || radius <= 0)
    throw InputError("the radius must be positive, not {} m", radius);
  Probe probe;
  for (int index = 0; index < elements; ++index) {
    const double angle = centered_position(index, elements, pitch) / radius;
    const Vec3 normal(std::sin(angle), 0, std::cos(angle));
    probe.push_back({(normal - Vec3(0, 0, 1)) * radius, normal});
  }
  return probe;
}

Probe matrix_probe(int elements_x, int elements_y, double pitch_x, double pitch_y) {
  check_probe_size(elements_x, pitch_x);
  check_probe_size(static_cast<double>(elements_x) * elements_y, pitch_y);
  Probe probe;
  for (int y = 0; y < elements_y; ++y) {
    for (int x = 0; x < elements_x; ++x) {
      probe.push_back(
          {{centered_position(x, elements_x, pitch_x), centered_position(y, elements_y, pitch_y), 0}});
    }
  }
  return probe;
}

std::vector<Receiver> probe_receivers(const Probe& probe) {
  std::vector<Receiver> receivers;
  for (const Element& element : probe) {
    receivers.push_back({.position = element.position,
                         .normal = element.normal,
                         .channel = static_cast<int>(receivers.size())});
  }
  return receivers;
}

std::vector<Group> probe_groups(const Probe& probe, std::vector<Transmit> transmits) {
  int event = 0;
  for (Transmit& transmit : transmits) transmit.event = event++;
  return {{std::move(transmits), probe_receivers(probe)}};
}

}  // namespace glbeam
