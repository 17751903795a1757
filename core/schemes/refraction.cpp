#include "core/schemes/refraction.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/error.hpp"
#include "core/model/rays.hpp"
#include "core/schemes/receiver_list.hpp"

namespace glbeam {
namespace {

Surface lens_surface(const std::vector<Receiver>& elements, double thickness) {
  const Receiver& first = elements.front();
  const auto on_first_plane = [&](const Receiver& element) {
    return std::abs(glm::dot(element.position - first.position, first.normal)) < thickness / 50;
  };
  const auto faces_down_in_plane = [](const Receiver& element) {
    return std::abs(element.normal.y) < 1e-4 && element.normal.z > 0.1;
  };
  const InputError unshaped(
      "refract_lens needs a flat probe that faces z, or one curved row in the x-z plane");
  if (!std::ranges::all_of(elements, faces_down_in_plane)) throw InputError(unshaped);
  if (std::ranges::all_of(elements, on_first_plane)) {
    return {(glm::dot(first.position, first.normal) + thickness) / first.normal.z,
            round_to_parts(std::atan2(-first.normal.x, first.normal.z) * 180 / pi, 1e6)};
  }
  Surface surface;
  for (const Receiver& element : elements) {
    const Vec3 outside = element.position + element.normal * thickness;
    surface.points.emplace_back(outside.x, outside.z);
  }
  std::sort(surface.points.begin(), surface.points.end(),
            [](glm::dvec2 a, glm::dvec2 b) { return a.x < b.x; });
  const auto coincide = [](glm::dvec2 a, glm::dvec2 b) { return b.x - a.x < 1e-6; };
  if (std::ranges::adjacent_find(surface.points, coincide) != surface.points.end())
    throw InputError(unshaped);
  return surface;
}

// A shear wedge is one whose own direction lies past the critical angle of longitudinal waves.
WavePath usual_path(const Refraction& refraction) {
  const Medium& medium = refraction.medium;
  if (medium.map || !medium.layers.back().shear_speed) return {};
  const Receiver& middle = refraction.elements[refraction.elements.size() / 2];
  const auto passes = [&](const Way& way) {
    const std::vector<Leg> legs = legs_of(medium, way, refraction.layer_count() - 1);
    return shoot_ray(legs, middle.position, middle.normal, 1 / legs.front().speed).size() == legs.size();
  };
  const Way shear{.shear = true};
  return !passes({}) && passes(shear) ? WavePath{shear, shear} : WavePath{};
}

void check_path(const WavePath& path, const Medium& medium) {
  if (path == WavePath{}) return;
  if (medium.layers.empty()) throw InputError("a path other than L-L needs a medium of layers");
  for (const Way& way : {path.there, path.back}) {
    if ((way.shear || way.shear_after_wall.value_or(false)) && !medium.layers.back().shear_speed)
      throw InputError("a path with T needs shear_speed_m_per_s in the medium's last layer");
    if (way.shear_after_wall && !medium.layers.back().bottom)
      throw InputError("a path by way of the back wall needs back_wall_mm in the medium's last layer");
  }
}

}  // namespace

const Medium& stated_medium(const Acquisition& acquisition, const BeamformSettings& settings) {
  return settings.medium ? *settings.medium : acquisition.medium;
}

bool bends_strongly(const Medium& medium, double sound_speed) {
  const auto differs = [&](double speed) { return std::abs(speed / sound_speed - 1) > 0.1; };
  if (medium.map) return differs(medium.map->least) || differs(medium.map->most);
  return std::ranges::any_of(
      medium.layers, [&](const Layer& layer) { return differs(layer.sound_speed) || layer.shear_speed; });
}

std::optional<Refraction> resolve_refraction(const Acquisition& acquisition,
                                             const BeamformSettings& settings) {
  const Medium& stated = stated_medium(acquisition, settings);
  check_path(settings.path.value_or(WavePath{}), stated);
  if (stated.empty() && !settings.refract_lens && settings.element_delays.empty()) return std::nullopt;
  validate(stated);
  Refraction refraction{.medium = stated,
                        .elements = ReceiverList(acquisition.groups).receivers(),
                        .delays = settings.element_delays};
  if (!refraction.delays.empty() && refraction.delays.size() != refraction.elements.size()) {
    throw InputError("element_delays has {} numbers, and there are {} receivers", refraction.delays.size(),
                     refraction.elements.size());
  }
  for (const double delay : refraction.delays) {
    if (std::abs(delay) > 1e-4)
      throw InputError("element_delays holds {:g} ns, and the limit is 100000; check their unit",
                       delay * 1e9);
  }
  std::vector<Layer>& layers = refraction.medium.layers;
  if (stated.empty()) layers.push_back({settings.sound_speed.value_or(acquisition.sound_speed)});
  // Elements send longitudinal waves into a wedge, whatever else it could carry.
  if (layers.size() > 1) layers.front().shear_speed.reset();
  if (settings.refract_lens) {
    const std::optional<Lens>& lens = acquisition.lens;
    if (!lens)
      throw InputError(
          "refract_lens needs the lens's thickness and sound speed, which the source does not state");
    if (stated.map) throw InputError("refract_lens does not go with a map; put the lens into the map");
    layers.insert(layers.begin(),
                  {lens->sound_speed, {}, lens_surface(refraction.elements, lens->thickness)});
    refraction.lens_layers = 1;
  }
  refraction.path = settings.path ? *settings.path : usual_path(refraction);
  return refraction;
}

double lens_correction(const Acquisition& acquisition, const BeamformSettings& settings,
                       const Refraction& refraction) {
  const Lens& lens = acquisition.lens.value();
  if (settings.refract_lens) return -lens.extra_time;
  if (stated_medium(acquisition, settings).empty()) return 0;
  const Vec3& middle = refraction.elements[refraction.elements.size() / 2].position;
  return lens.thickness / lens.sound_speed - lens.thickness / refraction.speed_at(middle, {}) -
         lens.extra_time;
}

void add_lens_delay(std::vector<Group>& groups, double time) {
  for (Group& group : groups) {
    for (Transmit& transmit : group.transmits)
      transmit.time_zero += (transmit.wave == Wave::none ? 1 : 2) * time;
  }
}

}  // namespace glbeam
