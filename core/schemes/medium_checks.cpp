#include "core/schemes/medium_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/model/error.hpp"
#include "core/model/rays.hpp"
#include "core/schemes/refraction.hpp"
#include "core/schemes/region.hpp"
#include "core/schemes/wave_sources.hpp"

namespace glbeam {
namespace {

constexpr double grazing_degrees = 80;

Extent element_extent(const Refraction& refraction) {
  Extent extent;
  for (const Receiver& element : refraction.elements) extent.add(element.position);
  return extent;
}

// Where the receivers are, and where waves start. Only the points of single elements have a normal.
std::vector<Receiver> probe_points(const Recipe& recipe) {
  std::vector<Receiver> points = recipe.refraction.value().elements;
  for (const Group& group : recipe.groups) {
    for (const Transmit& transmit : group.transmits) {
      const Vec3 axis = transmit.wave == Wave::line    ? transmit.axis
                        : transmit.wave == Wave::plane ? points.front().axis
                                                       : Vec3(0);
      if (transmit.wave != Wave::none)
        points.push_back(
            {transmit.origin, transmit.source == transmit.origin ? transmit.direction : Vec3(0), axis});
      for (const Firing& firing : transmit.firings) points.push_back({firing.position});
    }
  }
  return points;
}

void check_layers(const Recipe& recipe, const Refraction& refraction) {
  const std::vector<Layer>& layers = refraction.medium.layers;
  const std::optional<Surface>& top = layers[refraction.lens_layers].bottom;
  const bool has_lens = refraction.lens_layers > 0;
  for (const Receiver& element : probe_points(recipe)) {
    const double x = element.position.x;
    const double face = has_lens ? depth_at(layers.front().bottom.value(), x) : element.position.z;
    if (top && depth_at(*top, x) <= face) {
      throw InputError(
          "the {} must lie in the medium's first layer, but at x = {:.4g} mm that ends at z = {:.4g} mm",
          has_lens ? "lens" : "probe", x * 1e3, depth_at(*top, x) * 1e3);
    }
  }
  Extent extent = element_extent(refraction);
  for (const Vec3& corner : bounds(recipe.grid)) extent.add(corner);
  for (std::size_t layer = refraction.lens_layers + 1; layer < layers.size() && layers[layer].bottom;
       ++layer) {
    for (int step = 0; step <= 256; ++step) {
      const double x = std::lerp(extent.low.x, extent.high.x, step / 256.0);
      if (depth_at(layers[layer].bottom.value(), x) > depth_at(layers[layer - 1].bottom.value(), x)) continue;
      throw InputError(
          "the medium's interfaces cross: at x = {:.4g} mm the bottom of layer {} is not below that of layer "
          "{}",
          x * 1e3, layer - refraction.lens_layers, layer - refraction.lens_layers - 1);
    }
  }
  if (!refraction.common_normal() && !stays_in_plane(recipe)) {
    throw InputError(
        "curved layers, and flat ones that are not parallel, need the voxels and the elements in one plane "
        "of constant y; a volume needs parallel layers or a map");
  }
}

// The part of the grid's box that lies within the map, along the axis where that is least.
double mapped_part(const SpeedMap& map, const Grid& grid) {
  const auto [low, high] = bounds(grid);
  double least = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (map.counts[axis] == 1) continue;
    const double half_step = (map.last[axis] - map.first[axis]) / (map.counts[axis] - 1) / 2;
    const double shared =
        std::min(high[axis], map.last[axis] + half_step) - std::max(low[axis], map.first[axis] - half_step);
    least = std::min(least, shared < 0 ? 0 : high[axis] > low[axis] ? shared / (high[axis] - low[axis]) : 1);
  }
  return least;
}

std::string map_range(const SpeedMap& map) {
  std::string text;
  for (int axis = 0; axis < 3; ++axis) {
    if (map.counts[axis] > 1)
      text += fmt::format("{}{} = {:g} to {:g} mm", text.empty() ? "" : ", ", "xyz"[axis],
                          map.first[axis] * 1e3, map.last[axis] * 1e3);
  }
  return text;
}

// Some voxels from all over the grid.
std::vector<Vec3> scattered_voxels(const Grid& grid) {
  std::vector<Vec3> points;
  for (int i = 0; i < 64; ++i) {
    const Vec3 place = glm::fract(0.5 + Vec3(0.8191725, 0.6710436, 0.5497005) * static_cast<double>(i));
    points.push_back(grid.position(grid.box().voxel(place * Vec3(grid.box().counts))));
  }
  return points;
}

bool is_only_grazed(const Refraction& refraction, const Way& way, const Vec3& point) {
  const std::vector<Leg> legs = legs_of(refraction.medium, way, layer_at(refraction.medium, point));
  if (legs.size() < 2 || legs.back().speed < 1.05 * legs.front().speed) return false;
  const std::vector<Receiver>& elements = refraction.elements;
  const auto grazes = [&](const Receiver& element) {
    const Vec3 arriving = quickest_ray(legs, element.position, element.axis, point).arriving;
    return std::abs(glm::dot(arriving, normal_at(*legs[legs.size() - 2].end, point.x))) <
           std::cos(grazing_degrees * pi / 180);
  };
  return grazes(*std::ranges::min_element(elements, {},
                                          [&](const Receiver& each) { return distance_to(each, point); })) &&
         grazes(elements.front()) && grazes(elements.back()) && grazes(elements[elements.size() / 2]);
}

void add_critical_notes(const Recipe& recipe, const Refraction& refraction, std::vector<std::string>& notes) {
  const std::vector<Vec3> points = scattered_voxels(recipe.grid);
  const auto grazed = std::ranges::count_if(points, [&](const Vec3& point) {
    return is_only_grazed(refraction, refraction.path.there, point) ||
           (refraction.path.back != refraction.path.there &&
            is_only_grazed(refraction, refraction.path.back, point));
  });
  if (8 * grazed > std::ssize(points)) {
    notes.push_back(fmt::format(
        "about {:.0f} % of the voxels are reached only at the critical angle, by rays more than {:g} degrees "
        "from the "
        "surface's normal; what is shown there cannot be trusted",
        100.0 * static_cast<double>(grazed) / static_cast<double>(points.size()), grazing_degrees));
  }
  const WaveSources sources(recipe);
  int stopped = 0;
  for (const Group& group : recipe.groups) {
    for (const Transmit& transmit : group.transmits) {
      if (transmit.wave == Wave::plane && !sources.refracted_planes(transmit).back()) ++stopped;
    }
  }
  if (stopped > 0)
    notes.push_back(fmt::format(
        "{} of the plane waves cannot enter the last layer, since a surface is met past its critical angle",
        stopped));
}

}  // namespace

bool stays_in_plane(const Recipe& recipe) {
  const auto [low, high] = bounds(recipe.grid);
  // So far aside, a path from a few wavelengths away is longer by a hundredth of one.
  const double slack = recipe.sound_speed / recipe.pulse.center_frequency / 4;
  const auto is_in_plane = [&, y = low.y](const Receiver& element) {
    return std::abs(element.axis.y) > 1 - 1e-9 ||
           (element.axis == Vec3(0) && std::abs(element.position.y - y) < slack);
  };
  const std::vector<Receiver>& elements = recipe.refraction.value().elements;
  if (high.y - low.y >= 1e-7 || !std::ranges::all_of(probe_points(recipe), is_in_plane)) return false;
  if (elements.front().axis == Vec3(0)) return true;
  // Lines that cross the receivers may have fired.
  const auto is_even_along_y = [&](const Transmit& transmit) {
    return transmit.wave == Wave::line
               ? std::abs(transmit.axis.y) > 1 - 1e-9 && focus_is_idle(transmit, recipe.grid)
               : transmit.wave < Wave::point && std::abs(transmit.direction.y) < 1e-7;
  };
  return std::ranges::all_of(recipe.groups, [&](const Group& group) {
    return std::ranges::all_of(group.transmits, is_even_along_y);
  });
}

void check_medium(const Recipe& recipe) {
  if (!recipe.refraction) return;
  const Refraction& refraction = *recipe.refraction;
  if (recipe.groups.front().edges)
    throw InputError("fit_window needs straight paths, with no medium, lens or element_delays");
  for (const Receiver& element : probe_points(recipe)) {
    // A focal line is taken back to the points of the face.
    if (element.normal != Vec3(0) && !refraction.keeps_line(element.axis))
      throw InputError(
          "a row-column probe's lines must run along the medium's surfaces, which are tilted or curved here");
  }
  const std::shared_ptr<const SpeedMap>& map = refraction.medium.map;
  if (!map) return check_layers(recipe, refraction);
  if (mapped_part(*map, recipe.grid) == 0)
    throw InputError("the map of the sound speed misses the image's region: it covers {}", map_range(*map));
}

std::optional<std::string> velocity_note(const Recipe& recipe) {
  if (!recipe.refraction) return std::nullopt;
  const double used = imaged_sound_speed(recipe);
  const auto differs = [&](const Vec3& point) {
    return std::abs(imaged_sound_speed(recipe, point) / used - 1) > 0.1;
  };
  if (std::ranges::none_of(scattered_voxels(recipe.grid), differs)) return std::nullopt;
  return fmt::format(
      "velocities are for the {:.0f} m/s in the middle of the region, and wrong where the medium's speed is "
      "another; keep the region within the flow's layer",
      used);
}

std::vector<std::string> medium_notes(const Acquisition& acquisition, const BeamformSettings& settings,
                                      const Recipe& recipe) {
  std::vector<std::string> notes;
  if (!recipe.refraction) return notes;
  const Refraction& refraction = *recipe.refraction;
  if (!stated_medium(acquisition, settings).empty() && recipe.sound_speed != acquisition.sound_speed) {
    notes.emplace_back(
        "in a medium, sound_speed is only the speed that angles and foci were programmed for; "
        "the medium has its own");
  }
  if (!settings.path && refraction.path != WavePath{})
    notes.emplace_back(
        "the probe points past the critical angle of longitudinal waves, so the path is T-T; see --path");
  const std::vector<Layer>& layers = stated_medium(acquisition, settings).layers;
  // A wedge is slower than what it stands on, and of a wedge nobody expects otherwise.
  if (layers.size() > 1 && layers.front().shear_speed &&
      layers.front().sound_speed > layers.back().shear_speed &&
      (refraction.path.there.shear || refraction.path.back.shear))
    notes.emplace_back(
        "the probe is taken to send L into the first layer, so that layer's shear speed is not used");
  const std::shared_ptr<const SpeedMap>& map = refraction.medium.map;
  if (!map) {
    add_critical_notes(recipe, refraction, notes);
    return notes;
  }
  if (mapped_part(*map, recipe.grid) < 0.98)
    notes.push_back(fmt::format(
        "the map of the sound speed covers only {}; beyond that its edge's speeds go on", map_range(*map)));
  if (map->contrast() > 1.5) {
    notes.emplace_back(
        "a map gives first arrivals, and blurs a sharp step by half a wavelength; where this one's "
        "speeds jump, layers are more exact");
  }
  return notes;
}

}  // namespace glbeam
