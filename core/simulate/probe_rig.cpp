#include <algorithm>
#include <cmath>

#include "core/schemes/aperture.hpp"
#include "core/simulate/rig.hpp"

namespace glbeam::simulate {
namespace {

FiringTimes starting_at_zero(FiringTimes times) {
  double first = HUGE_VAL;
  for (const double time : times) first = std::fmin(first, time);
  for (double& time : times) time -= first;
  return times;
}

}  // namespace

FiringTimes steered_times(const Probe& probe, const Vec3& direction, double sound_speed) {
  FiringTimes times;
  for (const Element& element : probe) times.push_back(glm::dot(element.position, direction) / sound_speed);
  return starting_at_zero(std::move(times));
}

FiringTimes focused_times(const Probe& probe, const Vec3& focus, double sound_speed) {
  const Element& nearest = nearest_element(probe, focus);
  const double sign = glm::dot(focus - nearest.position, nearest.normal) > 0 ? -1 : 1;
  FiringTimes times;
  for (const Element& element : probe)
    times.push_back(sign * glm::distance(element.position, focus) / sound_speed);
  return starting_at_zero(std::move(times));
}

FiringTimes sub_aperture(FiringTimes times, int first, int count) {
  for (int index = 0; index < static_cast<int>(times.size()); ++index) {
    if (index < first || index >= first + count) times[index] = NAN;
  }
  return starting_at_zero(std::move(times));
}

Rig probe_rig(const Acquisition& format, const Probe& probe, std::span<const FiringTimes> events) {
  Rig rig{format.raw, format.sampling, format.pulse, format.code, format.sound_speed};
  Listeners& listeners = rig.listeners.emplace_back();
  for (const Element& element : probe) listeners.push_back({{element.position, element.normal}});

  const Aperture aperture(probe);
  const double pitch = probe.size() > 1 ? glm::distance(probe[0].position, probe[1].position) : 0;
  const double rows = static_cast<double>(probe.size()) / (aperture.widths[0] / pitch + 1);
  const Shot empty = aperture.extends(1)
                         ? Shot{.dimensions = 2, .cell = pitch * aperture.widths[1] / (rows - 1)}
                         : Shot{.dimensions = 1, .cell = pitch};
  for (const FiringTimes& times : events) {
    const int event = static_cast<int>(rig.shots.size());
    Shot& shot = rig.shots.emplace_back(empty);
    for (std::size_t index = 0; index < probe.size(); ++index) {
      if (std::isnan(times.at(index))) continue;
      shot.patches.push_back({probe[index].position, probe[index].normal});
      shot.times.push_back(times[index]);
    }
    rig.paths.push_back({.shot = event, .event = event});
  }
  return rig;
}

}  // namespace glbeam::simulate
