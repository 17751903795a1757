#include "core/schemes/wave_sources.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/error.hpp"
#include "core/schemes/principal_axes.hpp"
#include "core/schemes/receiver_list.hpp"
#include "core/schemes/refraction.hpp"

namespace glbeam {
namespace {

// A front is smooth, so a face of many rows needs no more firings each way than this.
constexpr std::size_t most_places_in_rows = 48;
constexpr std::size_t most_places_in_row = 1024;
// No voxel is so many metres beside a beam.
constexpr double endless_margin = 1e3;

Probe as_elements(const std::vector<Receiver>& receivers) {
  Probe elements;
  for (const Receiver& receiver : receivers) elements.push_back({receiver.position, receiver.normal});
  return elements;
}

// The elements' own if it is fine enough, so that firings share the receivers' tables.
double firing_pitch(const Probe& elements, double wavelength) {
  const double pitch = typical_pitch(elements);
  return std::isfinite(pitch) ? pitch / std::ceil(pitch / (2.5 * wavelength)) : wavelength;
}

// Whether the medium distorts fronts unevenly, but not much. A lens is too thin to count.
bool aberrates(const Recipe& recipe) {
  Medium medium = recipe.refraction.value().medium;
  medium.layers.erase(medium.layers.begin(), medium.layers.begin() + recipe.refraction.value().lens_layers);
  const auto is_curved = [](const Layer& layer) { return layer.bottom && !layer.bottom->points.empty(); };
  return (medium.map || !recipe.refraction.value().delays.empty() ||
          std::ranges::any_of(medium.layers, is_curved)) &&
         !bends_strongly(medium, recipe.sound_speed);
}

// A plane wave's beam, between two pairs of parallel edges.
struct PlaneBeam {
  Vec3 origin{0};
  Vec3 direction{0};
  double time = 0;
  double speed = 0;
  std::array<Vec3, 2> edge_directions{};
  std::array<std::array<Vec3, 2>, 2> edge_points{};

  // Carries the origin and the edges along the rays to a plane.
  void move_to(const Vec3& point, const Vec3& normal) {
    const auto way_to_plane = [&](const Vec3& offset) {
      return glm::dot(offset, normal) / glm::dot(direction, normal);
    };
    time += way_to_plane(point - origin) / speed;
    origin += direction * way_to_plane(point - origin);
    for (int pair = 0; pair < 2; ++pair) {
      edge_directions.at(pair) -= direction * way_to_plane(edge_directions.at(pair));
      for (Vec3& edge : edge_points.at(pair)) edge += direction * way_to_plane(point - edge);
    }
  }

  // Past `leg`'s end. False if it cannot pass.
  bool cross(const Vec3& point, const Vec3& normal, const Leg& leg, double next_speed) {
    const std::optional<Vec3> onward = deflected(direction, normal, leg, next_speed);
    if (!onward) return false;
    move_to(point, normal);
    direction = *onward;
    speed = next_speed;
    return true;
  }

  [[nodiscard]] Transmit as_transmit(Transmit transmit, double programmed_speed) const {
    transmit.origin = origin;
    transmit.time_zero = time;
    transmit.direction = direction * (programmed_speed / speed);
    for (int pair = 0; pair < 2; ++pair) {
      BeamSides& sides = transmit.beam.at(pair);
      if (sides.across == Vec3(0)) continue;
      sides.across = glm::normalize(glm::cross(edge_directions.at(pair), direction));
      for (int side = 0; side < 2; ++side)
        sides.offsets.at(side) = glm::dot(edge_points.at(pair).at(side) - origin, sides.across);
    }
    return transmit;
  }
};

PlaneBeam programmed_beam(const Transmit& transmit, double sound_speed) {
  PlaneBeam beam{transmit.origin, transmit.direction, transmit.time_zero, sound_speed};
  for (int pair = 0; pair < 2; ++pair) {
    const BeamSides& sides = transmit.beam.at(pair);
    beam.edge_directions.at(pair) = glm::cross(transmit.direction, sides.across);
    for (int side = 0; side < 2; ++side)
      beam.edge_points.at(pair).at(side) = transmit.origin + sides.across * sides.offsets.at(side);
  }
  return beam;
}

// Puts firings that lie in a row into their order along it.
Front in_any_order(std::vector<Emitter> firings, const Transmit& transmit) {
  const auto places = [&] {
    std::vector<Vec3> all;
    all.reserve(firings.size());
    for (const Emitter& firing : firings) all.push_back(firing.position);
    return all;
  };
  const Vec3 along = PrincipalAxes(places()).axes[0];
  std::ranges::sort(firings, {}, [&](const Emitter& firing) { return glm::dot(firing.position, along); });
  const bool ordered = firings.size() > 1 && is_row(places());
  if (!ordered && transmit.converging)
    throw InputError("in a medium, a focused wave must come from a flat probe or from one row of elements");
  const double pitch = ordered ? glm::distance(firings[0].position, firings[1].position) : 0;
  const auto columns = static_cast<int>(firings.size());
  return {.firings = std::move(firings), .columns = columns, .pitch = pitch};
}

}  // namespace

bool focus_is_idle(const Transmit& transmit, const Grid& grid) {
  if (!transmit.axial_focus) return true;
  if (grid.kind() != GridKind::box) return false;
  double aside =
      std::abs(glm::dot(grid.origin - transmit.source, transmit.axis) - transmit.axial_focus->offset);
  for (const Vec3& edge : grid.edges) aside += std::abs(glm::dot(edge, transmit.axis));
  return aside < 9e-9;
}

WaveSources::WaveSources(const Recipe& recipe)
    : recipe_(recipe),
      refraction_(recipe.refraction.value()),
      elements_(as_elements(refraction_.elements)),
      aperture_(elements_),
      pitch_(firing_pitch(elements_, recipe.sound_speed / recipe.pulse.center_frequency)),
      flat_(std::ranges::all_of(elements_,
                                [&](const Element& element) {
                                  return std::abs(glm::dot(element.position - aperture_.center,
                                                           aperture_.normal)) < pitch_ / 50;
                                })),
      aberrates_(aberrates(recipe)) {}

Wave WaveSources::kind(const Transmit& transmit) const {
  if (transmit.wave == Wave::none) return Wave::plane;
  if (transmit.wave == Wave::plane) {
    const auto is_flat = [](const Surface* surface) { return surface->points.empty(); };
    const bool stays_plane = flat_ && !refraction_.medium.map && refraction_.delays.empty() &&
                             std::ranges::all_of(refraction_.surfaces(), is_flat);
    return stays_plane ? Wave::plane : Wave::delays;
  }
  const bool is_element = transmit.wave != Wave::delays && transmit.source == transmit.origin;
  return is_element && focus_is_idle(transmit, recipe_.grid) ? Wave::point : Wave::delays;
}

std::vector<std::optional<Transmit>> WaveSources::refracted_planes(const Transmit& transmit) const {
  std::vector<std::optional<Transmit>> planes(refraction_.layer_count(), transmit);
  if (transmit.wave == Wave::none || refraction_.medium.map) return planes;
  for (int layer = 0; layer < std::ssize(planes); ++layer) {
    const std::vector<Leg> legs = legs_of(refraction_.medium, refraction_.path.there, layer);
    PlaneBeam beam = programmed_beam(transmit, recipe_.sound_speed);
    const Vec3 face = flat_ ? aperture_.normal : nearest_element(elements_, transmit.origin).normal;
    bool arrives =
        !legs.empty() && beam.cross(transmit.origin, face, {recipe_.sound_speed}, legs.front().speed);
    for (std::size_t leg = 0; arrives && leg + 1 < legs.size(); ++leg) {
      const Surface& end = *legs[leg].end;
      const double x = beam.origin.x;
      arrives = beam.cross({x, 0, depth_at(end, x)}, normal_at(end, x), legs[leg], legs[leg + 1].speed);
    }
    planes[layer] = arrives ? std::optional(beam.as_transmit(transmit, recipe_.sound_speed)) : std::nullopt;
  }
  return planes;
}

Emitter WaveSources::emitter(const Transmit& transmit) const {
  const Vec3 axis = transmit.wave == Wave::line ? transmit.axis : Vec3(0);

  return {transmit.source, axis, refraction_.delay_at(transmit.source, axis)};
}

// From the transmit's origin, along a direction of the face, as far as its beam or else the probe reaches.
std::vector<double> WaveSources::places_along(const Vec3& direction, const BeamSides& sides,
                                              const Transmit& transmit, std::size_t most) const {
  const auto place_of = [&](const Element& element) {
    return glm::dot(element.position - transmit.origin, direction);
  };
  const auto [one, other] = std::ranges::minmax(elements_, {}, place_of);
  std::array ends{place_of(one), place_of(other)};
  for (int side = 0; side < 2 && sides.across != Vec3(0); ++side) {
    ends.at(side) =
        sides.offsets.at(side) /
        (glm::dot(direction, sides.across) - sides.slopes.at(side) * glm::dot(direction, transmit.direction));
  }
  std::ranges::sort(ends);
  const double anchor = place_of(elements_.front());
  const double first = std::ceil((ends[0] - anchor) / pitch_ - 0.25);
  const double count = std::floor((ends[1] - anchor) / pitch_ + 0.25) - first + 1;
  if (!(count > 1)) return {(ends[0] + ends[1]) / 2};
  std::vector<double> places(static_cast<std::size_t>(std::min(count, static_cast<double>(most))));
  for (std::size_t i = 0; i < places.size(); ++i)
    places[i] = anchor + pitch_ * (first + static_cast<double>(i) * (count - 1) /
                                               static_cast<double>(places.size() - 1));
  return places;
}

Front WaveSources::on_flat_face(const Transmit& transmit) const {
  const Vec3& normal = aperture_.normal;
  std::array<BeamSides, 2> beam = transmit.beam;
  if (beam[0].across == Vec3(0)) std::swap(beam[0], beam[1]);
  std::array<Vec3, 2> directions = aperture_.tangents;
  if (beam[0].across != Vec3(0)) directions[0] = glm::normalize(across(beam[0].across, normal));
  directions[1] = glm::cross(normal, directions[0]);
  // Where all firings along a direction come at once, they make a line.
  const auto makes_lines = [&](const Vec3& direction) {
    const bool is_even = transmit.wave == Wave::plane
                             ? std::abs(glm::dot(transmit.direction, direction)) < 1e-7
                             : std::abs(glm::dot(transmit.axis, direction)) > 1 - 1e-7;
    const bool has_rows = aperture_.extends(1) && !refraction_.delays.empty();
    return is_even && !has_rows && refraction_.keeps_line(direction);
  };
  if (!makes_lines(directions[1]) && makes_lines(directions[0]) && beam[1].across != Vec3(0)) {
    std::swap(directions[0], directions[1]);
    std::swap(beam[0], beam[1]);
  }
  const bool lines = makes_lines(directions[1]);
  const std::vector<double> rows =
      lines ? std::vector{0.0} : places_along(directions[1], beam[1], transmit, most_places_in_rows);
  const std::vector<double> columns = places_along(
      directions[0], beam[0], transmit, rows.size() > 1 ? most_places_in_rows : most_places_in_row);
  const auto pitch_of = [](const std::vector<double>& places) {
    return places.size() > 1 ? places[1] - places[0] : 0;
  };
  Front front{
      .columns = static_cast<int>(columns.size()), .pitch = pitch_of(columns), .row_pitch = pitch_of(rows)};
  if (lines) front.beam[1] = beam[1];
  for (const double row : rows) {
    for (const double column : columns) {
      const Vec3 position = transmit.origin + directions[0] * column + directions[1] * row;
      front.firings.push_back({position, lines ? directions[1] : Vec3(0),
                               arrival_time(transmit, position, recipe_.sound_speed) - transmit.time_zero});
    }
  }
  return front;
}

// A line with an axial focus, taken to be as long as the probe is wide.
Front WaveSources::along_line(const Transmit& transmit) const {
  const AxialFocus& focus = transmit.axial_focus.value();
  const int count = most_places_in_rows + 1;
  Front front{.columns = count,
              .pitch = std::max(aperture_.widths[0], pitch_) / (count - 1),
              .converging = focus.depth > 0,
              .margin = endless_margin,
              .beam = transmit.beam};
  for (int index = 0; index < count; ++index) {
    const double aside = (index - (count - 1) / 2.0) * front.pitch;
    front.firings.push_back({transmit.source + transmit.axis * (focus.offset + aside), Vec3(0),
                             emitter(transmit).delay +
                                 (focus.depth - std::copysign(std::hypot(focus.depth, aside), focus.depth)) /
                                     recipe_.sound_speed});
  }
  return front;
}

std::vector<Emitter> WaveSources::fired_elements(const Transmit& transmit) const {
  std::vector<Emitter> firings;
  if (transmit.wave == Wave::delays) {
    for (const Firing& firing : transmit.firings) firings.push_back({firing.position, Vec3(0), firing.delay});
    return firings;
  }
  Transmit sharp = transmit;
  sharp.beam_margin = pitch_ / 2;
  for (const Element& element : elements_) {
    if (beam_weight(sharp, element.position) < 0.5 || glm::dot(element.normal, transmit.direction) <= 0)
      continue;
    firings.push_back({element.position, Vec3(0),
                       arrival_time(transmit, element.position, recipe_.sound_speed) - transmit.time_zero});
  }
  if (firings.empty())
    throw InputError("in a medium, a curved probe's waves must come from elements that also receive");
  return firings;
}

Front WaveSources::front(const Transmit& transmit) const {
  if (transmit.axial_focus && transmit.source == transmit.origin) return along_line(transmit);
  Front front = flat_ && transmit.wave != Wave::delays ? on_flat_face(transmit)
                                                       : in_any_order(fired_elements(transmit), transmit);
  for (Emitter& firing : front.firings) {
    firing.late = refraction_.delay_at(firing.position, firing.axis);
    firing.delay += firing.late;
  }
  front.converging = transmit.converging;
  front.diffracts = aberrates_ && !front.converging && front.rows() == 1 && front.pitch > 0;
  // There the outermost rays stray, and tell less of where the beam goes than its programmed sides do.
  if (aberrates_) front.beam = transmit.beam;
  front.margin = front.beam == transmit.beam ? endless_margin : transmit.beam_margin;
  return front;
}

}  // namespace glbeam
