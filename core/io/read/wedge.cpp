#include "core/io/read/wedge.hpp"

#include <cmath>

#include "core/settings/medium_text.hpp"

namespace glbeam::io {

bool set_wedge(Recording& recording, Wedge wedge) {
  const Vec3 normal = glm::normalize(wedge.normal.z < 0 ? -wedge.normal : wedge.normal);
  const auto is_speed = [](double speed) { return speed >= 100 && speed <= 20000; };
  if (!(std::abs(normal.y) < 1e-4 && normal.z > 0.1) || !is_speed(wedge.sound_speed) ||
      !is_speed(wedge.specimen.sound_speed))
    return false;
  for (const Group& group : recording.acquisition.groups) {
    for (const Receiver& receiver : group.receivers) {
      if (!(glm::dot(wedge.point - receiver.position, normal) > 1e-6) ||
          glm::dot(receiver.normal, normal) <= 0)
        return false;
    }
  }
  const auto plane_below = [&](double gap) {
    return Surface{round_to_parts((glm::dot(wedge.point, normal) + gap) / normal.z, 1e9),
                   round_to_parts(std::atan2(-normal.x, normal.z) * 180 / pi, 1e6)};
  };
  Layer& specimen = wedge.specimen;
  if (!is_speed(specimen.shear_speed.value_or(0)) || specimen.shear_speed >= specimen.sound_speed)
    specimen.shear_speed.reset();
  if (wedge.thickness > 0 && wedge.thickness < 5) specimen.bottom = plane_below(wedge.thickness.value_or(0));
  recording.acquisition.medium.layers = {{wedge.sound_speed, {}, plane_below(0)}, specimen};
  recording.note("the file's medium is {}", summarize_medium(recording.acquisition.medium));
  return true;
}

void warn_of_unused_wedge(Recording& recording, const std::string& field, const Settings& settings) {
  if (settings.beamform.medium) return;
  recording.warn(
      "{} states a wedge or a water path, but not as one plane below the probe with the speeds on both "
      "sides, so it is "
      "not modelled and echoes are misplaced and out of focus; describe it with --medium",
      field);
}

}  // namespace glbeam::io
