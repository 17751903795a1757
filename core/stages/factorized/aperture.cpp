#include "core/stages/factorized/aperture.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

#include "generated/factorized.hpp"

namespace glbeam::factorized {
namespace {

// A merge is one loop over them, which must stay within llvmpipe's limit.
constexpr std::size_t most_merged_elements = 384;

Vec3 place_of(const Receiver& receiver) { return across(receiver.position, receiver.axis); }
Vec3 place_of(const Transmit& wave) {
  return wave.wave == Wave::plane ? wave.direction : across(wave.source, wave.axis);
}

// Puts the elements in a chain, from an outermost one to the nearest each time. Gives the way along it.
template <class Element>
std::vector<double> sort_into_chain(std::vector<Element>& elements) {
  std::vector<double> way(elements.size());
  if (elements.size() > most_merged_elements) return way;
  Vec3 last(0);
  for (const Element& element : elements) last += place_of(element) / static_cast<double>(elements.size());
  for (std::size_t done = 0; done < elements.size(); ++done) {
    const auto gap = [&](const Element& element) { return glm::distance(place_of(element), last); };
    const std::span rest = std::span(elements).subspan(done);
    const auto next =
        done == 0 ? std::ranges::max_element(rest, {}, gap) : std::ranges::min_element(rest, {}, gap);
    if (done > 0) way[done] = way[done - 1] + gap(*next);
    last = place_of(*next);
    std::iter_swap(rest.begin(), next);
  }
  return way;
}

Vec3 unit_between(const Vec3& a, const Vec3& b, double part) {
  const Vec3 mean = glm::mix(a, b, part);
  return mean == Vec3(0) ? mean : glm::normalize(mean);
}

// Only differences between the paths to nearby points matter, so its time zero may be any.
Transmit between(const Transmit& a, const Transmit& b, double part) {
  Transmit wave = part < 0.5 ? a : b;
  wave.origin = glm::mix(a.origin, b.origin, part);
  wave.direction = unit_between(a.direction, b.direction, part);
  wave.source = glm::mix(a.source, b.source, part);
  wave.cone_cosine = std::lerp(a.cone_cosine, b.cone_cosine, part);
  for (std::size_t pair = 0; pair < wave.beam.size(); ++pair) {
    BeamSides& sides = wave.beam[pair];
    if (glm::dot(a.beam[pair].across, b.beam[pair].across) <= 0) continue;
    sides.across = unit_between(a.beam[pair].across, b.beam[pair].across, part);
    for (std::size_t side = 0; side < 2; ++side) {
      sides.offsets[side] = std::lerp(a.beam[pair].offsets[side], b.beam[pair].offsets[side], part);
      sides.slopes[side] = std::lerp(a.beam[pair].slopes[side], b.beam[pair].slopes[side], part);
    }
  }
  return wave;
}

Receiver between(const Receiver& a, const Receiver& b, double part) {
  return {glm::mix(a.position, b.position, part), unit_between(a.normal, b.normal, part),
          part < 0.5 ? a.axis : b.axis};
}

template <class Element>
std::vector<Element> elements_at(const std::vector<double>& at, const std::vector<Element>& elements,
                                 const std::vector<double>& places) {
  std::vector<Element> result;
  for (const double place : at) {
    const std::size_t next = std::upper_bound(places.begin() + 1, places.end() - 1, place) - places.begin();
    const double gap = places[next] - places[next - 1];
    result.push_back(
        between(elements[next - 1], elements[next], gap > 0 ? (place - places[next - 1]) / gap : 0));
  }
  return result;
}

}  // namespace

bool has_smooth_window(const Recipe& recipe) {
  return recipe.f_number == 0 || recipe.window == Window::hann || recipe.window == Window::tukey;
}

OrderedGroup::OrderedGroup(const Group& group) : Group(group), lattice(find_lattice(group.receivers)) {
  if (lattice && std::min(lattice->lines.size(), lattice->columns.size()) == 1) lattice.reset();
  if (lattice) {
    receivers.clear();
    for (const int own : std::exchange(lattice->receivers, {}))
      receivers.push_back(own == no_receiver ? Receiver{.weight = 0} : group.receivers[own]);
    places = {lattice->columns, lattice->lines};
  } else {
    places = {sort_into_chain(receivers), {0}};
  }
  places[Index::transmits] = sort_into_chain(transmits);
}

Aperture::Aperture(const OrderedGroup& group, const Recipe& recipe)
    : waves(group.transmits),
      receivers(group.lattice ? std::vector<Receiver>() : group.receivers),
      lattice(group.lattice),
      places(group.places),
      rate_(recipe.filter.output_sampling(recipe.sampling).rate),
      sound_speed_(recipe.sound_speed),
      f_number_(recipe.f_number),
      window_(recipe.window),
      transmit_apodization_(recipe.transmit_apodization),
      steps_{recipe.grid.step(0), recipe.grid.step(1), recipe.grid.step(2)} {
  bool waves_are_alike = true;
  for (Transmit& wave : waves) {
    waves_are_alike = waves_are_alike && wave.wave == waves.front().wave && wave.wave != Wave::delays;
    if (wave.wave != Wave::delays) wave.firings.clear();
  }
  for (const int index : {columns, lines, transmits}) {
    const std::size_t count = places[index].size();
    mergeable[index] = count > merge_band + 1 && count <= most_merged_elements &&
                       places[index].back() > places[index].front() &&
                       (index == transmits ? waves_are_alike : has_smooth_window(recipe));
  }
}

Aperture Aperture::resampled(int index, const std::vector<double>& at) const {
  Aperture result = *this;
  result.places[index] = at;
  if (index == transmits) {
    result.waves = elements_at(at, waves, places[index]);
  } else if (!lattice) {
    result.receivers = elements_at(at, receivers, places[index]);
  }
  return result;
}

bool Aperture::is_smooth(int index) const {
  if (lattice && index != transmits) return true;
  const double chord = index == transmits
                           ? glm::distance(place_of(waves.front()), place_of(waves.back()))
                           : glm::distance(place_of(receivers.front()), place_of(receivers.back()));
  return places[index].back() > 0 && places[index].back() < 1.5 * chord;
}

Receiver Aperture::receiver(glm::ivec3 trace) const {
  if (!lattice) return receivers[trace[columns]];
  return {lattice->u * places[columns][trace[columns]] + lattice->v * places[lines][trace[lines]] +
              lattice->normal * lattice->height,
          lattice->normal};
}

double Aperture::path(int index, glm::ivec3 trace, const Vec3& point) const {
  return rate_ * (index == transmits ? arrival_time(waves[trace[transmits]], point, sound_speed_)
                                     : distance_to(receiver(trace), point) / sound_speed_);
}

double Aperture::weight(int index, glm::ivec3 trace, const Vec3& point) const {
  if (index != transmits) return aperture_weight(receiver(trace), point, f_number_, window_);
  return transmit_apodization_ ? beam_weight(waves[trace[transmits]], point) : 1;
}

Vec3 Aperture::slope(int index, glm::ivec3 trace, const Vec3& point) const {
  constexpr double part = 1e-3;
  const double here = path(index, trace, point);
  Vec3 slopes(0);
  for (int axis = 0; axis < 3; ++axis) {
    if (steps_[axis] != Vec3(0))
      slopes[axis] = (path(index, trace, point + part * steps_[axis]) - here) / part;
  }
  return slopes;
}

}  // namespace glbeam::factorized
