#include "bindings/python/arrays.hpp"

#include <cmath>

#include "core/model/error.hpp"
#include "core/schemes/plausibility.hpp"
#include "core/schemes/sequence.hpp"

namespace glbeam::python {
namespace {

Probe probe_of_arrays(const ArrayDescription& description) {
  std::vector<Vec3> positions;
  for (const std::vector<double>& xyz : description.elements) positions.emplace_back(xyz[0], xyz[1], xyz[2]);
  if (description.normals.empty()) return probe_from_positions(positions);
  Probe probe;
  for (const std::vector<double>& xyz : description.normals) {
    const Vec3 normal(xyz[0], xyz[1], xyz[2]);
    if (!std::isnormal(glm::length(normal)))
      throw InputError("the normal of element {} is no valid direction", probe.size());
    probe.push_back({positions[probe.size()], glm::normalize(normal)});
  }
  return probe;
}

}  // namespace

Acquisition describe_arrays(ArrayDescription description) {
  validate(description.raw);
  std::vector<ListedEvent> events(description.raw.events);
  for (std::size_t event = 0; event < events.size(); ++event) {
    events[event].times = std::move(description.delays[event]);
    if (!description.weights.empty()) events[event].weights = std::move(description.weights[event]);
    if (description.receive_elements.empty()) continue;
    const std::vector<double>& heard = description.receive_elements[event];
    events[event].receive_elements.assign(heard.begin(), heard.end());
  }
  Acquisition acquisition{.scheme = "arrays",
                          .raw = description.raw,
                          .sampling = description.sampling,
                          .pulse = description.pulse,
                          .sound_speed = description.sound_speed,
                          .frame_rate = description.frame_rate};
  set_sequence(acquisition, probe_of_arrays(description), std::move(events),
               description.hadamard ? std::optional(Decode::hadamard) : std::nullopt);
  set_start_times(acquisition, description.start_times);
  validate(acquisition);
  for (std::string& warning : unit_warnings(acquisition)) acquisition.notes.push_back(std::move(warning));
  return acquisition;
}

}  // namespace glbeam::python
