#include "core/stages/beamform/shapes.hpp"

#include <algorithm>
#include <cmath>

#include "core/schemes/wave_sources.hpp"

namespace glbeam {
namespace {

// Places this close count as one: a ten-thousandth of a wavelength at 50 MHz, yet above float32 rounding in
// files.
constexpr double same_place = 3e-9;

// Beyond this, float32 cannot hold the distance from a source to a small part of a wavelength.
constexpr double near_source = 0.15;

bool is_plain_source(const Transmit& transmit, const Grid& grid) {
  return (transmit.wave == Wave::point || transmit.wave == Wave::line) && !transmit.converging &&
         glm::distance(transmit.source, transmit.origin) < near_source && focus_is_idle(transmit, grid);
}

bool sits_at(const Receiver& receiver, const Transmit& transmit) {
  const Vec3 axis = transmit.wave == Wave::line ? transmit.axis : Vec3(0);
  return glm::length(across(receiver.position - transmit.source, axis)) < same_place &&
         std::min(glm::distance(receiver.axis, axis), glm::distance(receiver.axis, -axis)) < 1e-7;
}

std::vector<double> distinct_places(const std::vector<Receiver>& receivers, const Vec3& direction) {
  std::vector<double> places;
  places.reserve(receivers.size());
  for (const Receiver& receiver : receivers) places.push_back(glm::dot(receiver.position, direction));
  std::sort(places.begin(), places.end());
  places.erase(
      std::unique(places.begin(), places.end(), [](double a, double b) { return b - a < same_place; }),
      places.end());
  return places;
}

std::size_t place_index(const std::vector<double>& places, double place) {
  return std::upper_bound(places.begin(), places.end(), place + same_place / 2) - places.begin() - 1;
}

}  // namespace

std::vector<Group> heard_on(const std::vector<Group>& groups, int first, int last) {
  std::vector<Group> heard;
  for (const Group& group : groups) {
    Group part;
    std::ranges::copy_if(group.receivers, std::back_inserter(part.receivers),
                         [&](const Receiver& r) { return r.channel >= first && r.channel <= last; });
    if (part.receivers.empty() || group.transmits.empty()) continue;
    part.transmits = group.transmits;
    part.edges = group.edges;
    heard.push_back(std::move(part));
  }
  return heard;
}

std::vector<int> used_channels(const Recipe& recipe) {
  std::vector<bool> used(recipe.raw.channels);
  for (const Group& group : recipe.groups) {
    for (const Receiver& receiver : group.receivers) used[receiver.channel] = true;
  }
  std::vector<int> channels;
  for (int channel = 0; channel < recipe.raw.channels; ++channel) {
    if (used[channel]) channels.push_back(channel);
  }
  return channels;
}

Paths classify_paths(const std::vector<Transmit>& transmits, const Recipe& recipe) {
  if (!recipe.refraction) return classify_paths(transmits, recipe.grid);
  const WaveSources sources(recipe);
  const auto all_are = [&](Wave kind) {
    return std::ranges::all_of(transmits, [&](const Transmit& t) { return sources.kind(t) == kind; });
  };
  return all_are(Wave::plane) ? Paths::planes : all_are(Wave::point) ? Paths::sources : Paths::any;
}

Paths classify_paths(const std::vector<Transmit>& transmits, const Grid& grid) {
  const auto all = [&](auto holds) { return std::all_of(transmits.begin(), transmits.end(), holds); };
  if (all([](const Transmit& t) { return t.wave == Wave::plane || t.wave == Wave::none; }))
    return Paths::planes;
  return all([&](const Transmit& t) { return is_plain_source(t, grid); }) ? Paths::sources : Paths::any;
}

Receivers classify_receivers(const std::vector<Receiver>& receivers) {
  const auto all_along = [&](const Vec3& axis) {
    return std::all_of(receivers.begin(), receivers.end(), [&](const Receiver& receiver) {
      return receiver.normal == Vec3(0, 0, 1) && (receiver.axis == axis || receiver.axis == -axis);
    });
  };
  if (all_along(Vec3(0))) return Receivers::points;
  return all_along(Vec3(0, 1, 0)) ? Receivers::lines : Receivers::any;
}

std::optional<Reciprocity> find_reciprocity(const Group& group, const Recipe& recipe) {
  if (recipe.transmit_apodization || group.receivers.size() > group.transmits.size() ||
      (recipe.refraction && recipe.refraction->path.there != recipe.refraction->path.back) ||
      classify_paths(group.transmits, recipe) != Paths::sources) {
    return std::nullopt;
  }
  const auto firing_time = [&](const Transmit& transmit) {
    return transmit.time_zero - path_from_source(transmit, transmit.origin) / recipe.sound_speed;
  };
  Reciprocity found;
  std::vector<bool> taken(group.receivers.size());
  for (const Transmit& transmit : group.transmits) {
    const double late = std::abs(firing_time(transmit) - firing_time(group.transmits[0]));
    if (late * recipe.sound_speed > same_place) return std::nullopt;
    std::size_t r = 0;
    while (r < taken.size() && (taken[r] || !sits_at(group.receivers[r], transmit))) ++r;
    if (r < taken.size()) {
      taken[r] = true;
      found.elements.push_back(group.receivers[r]);
      found.receivers.push_back(static_cast<int>(r));
    } else {
      found.elements.push_back({transmit.source, group.receivers[0].normal,
                                transmit.wave == Wave::line ? transmit.axis : Vec3(0)});
      found.receivers.push_back(no_receiver);
    }
  }
  if (std::find(taken.begin(), taken.end(), false) != taken.end()) return std::nullopt;
  return found;
}

std::optional<Lattice> find_lattice(const std::vector<Receiver>& receivers) {
  if (receivers.size() < 2) return std::nullopt;
  Lattice lattice{.normal = receivers[0].normal,
                  .height = glm::dot(receivers[0].position, receivers[0].normal)};
  Vec3 to_nearest(HUGE_VAL);
  for (const Receiver& receiver : receivers) {
    if (receiver.axis != Vec3(0) || glm::distance(receiver.normal, lattice.normal) > 1e-7 ||
        std::abs(glm::dot(receiver.position, lattice.normal) - lattice.height) > same_place) {
      return std::nullopt;
    }
    const Vec3 offset = across(receiver.position - receivers[0].position, lattice.normal);
    if (&receiver != receivers.data() && glm::length(offset) < glm::length(to_nearest)) to_nearest = offset;
  }
  if (glm::length(to_nearest) < same_place) return std::nullopt;

  lattice.u = glm::normalize(to_nearest);
  lattice.v = glm::cross(lattice.normal, lattice.u);
  lattice.columns = distinct_places(receivers, lattice.u);
  lattice.lines = distinct_places(receivers, lattice.v);
  if (lattice.columns.size() < std::min<std::size_t>(lattice.lines.size(), 8)) {
    std::swap(lattice.u, lattice.v);
    std::swap(lattice.columns, lattice.lines);
  }
  if (lattice.columns.size() * lattice.lines.size() > 2 * receivers.size()) return std::nullopt;

  lattice.receivers.assign(lattice.columns.size() * lattice.lines.size(), no_receiver);
  for (std::size_t r = 0; r < receivers.size(); ++r) {
    const std::size_t line = place_index(lattice.lines, glm::dot(receivers[r].position, lattice.v));
    const std::size_t column = place_index(lattice.columns, glm::dot(receivers[r].position, lattice.u));
    int& cell = lattice.receivers[line * lattice.columns.size() + column];
    if (cell != no_receiver) return std::nullopt;
    cell = static_cast<int>(r);
  }
  return lattice;
}

}  // namespace glbeam
