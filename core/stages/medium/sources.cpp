#include "core/stages/medium/sources.hpp"

#include <algorithm>
#include <cmath>

#include "core/schemes/medium_checks.hpp"

namespace glbeam {
namespace {

// Sources this near share a table: a thousandth of a wavelength at 15 MHz.
constexpr double same_source = 1e-7;

}  // namespace

TableSources::TableSources(const PlanRequest& request, Records& records)
    : recipe_(request.recipe),
      format_(request.format),
      refraction_(recipe_.refraction.value()),
      normal_(refraction_.common_normal()),
      in_plane_(stays_in_plane(recipe_)),
      ways_(refraction_.path.there == refraction_.path.back ? 1 : 2) {
  for (const ReceiverRecord& receiver : records.receivers) {
    const Vec3 position = Vec3(receiver.position) / format_.units_per_metre;
    if (receiver.normal == glm::vec3(0)) {
      records_.emplace_back();  // Padding, which is only loaded.
    } else {
      add({position, receiver.axis, refraction_.delay_at(position, receiver.axis)}, Times::back);
    }
  }
  const WaveSources waves(recipe_);
  records.transmits.clear();  // They only kept the places.
  records.firings.clear();
  for (const Transmit& transmit : records.waves) add_transmit(transmit, waves, records);
}

const Way& TableSources::way(Times times) const {
  return times == Times::back ? refraction_.path.back : refraction_.path.there;
}

int TableSources::add(const Emitter& emitter, Times times) {
  const Vec3 place = across(emitter.position, emitter.axis);
  const auto rounded = [](double length) { return std::llround(length / same_source); };
  const Key key = normal_     ? Key{rounded(glm::dot(place, *normal_))}
                  : in_plane_ ? Key{rounded(place.x), rounded(place.z)}
                              : Key{rounded(place.x),
                                    rounded(place.y),
                                    rounded(place.z),
                                    std::llround(1e3 * std::abs(emitter.axis.x)),
                                    std::llround(1e3 * std::abs(emitter.axis.y)),
                                    std::llround(1e3 * emitter.axis.x * emitter.axis.y)};
  std::vector<SourceRecord>& tables = tables_.at(index_of(times));
  const auto [number, is_new] =
      numbers_.at(index_of(times)).try_emplace(key, static_cast<int>(tables.size()));
  const auto& map = refraction_.medium.map;
  records_.push_back(
      {.position = emitter.position * format_.units_per_metre,
       .table = number->second,
       .axis = emitter.axis,
       .slowness = static_cast<float>(map ? recipe_.sound_speed * slowness_at(*map, emitter.position) : 1),
       .delay = static_cast<float>(emitter.delay * format_.units_per_second)});
  if (is_new) tables.push_back(records_.back());
  records_.back().slowness = tables[number->second].slowness;
  extent_.add(emitter.position);
  return static_cast<int>(records_.size()) - 1;
}

// Each chunk of channels lists the transmits again.
int TableSources::add_front(const Front& front) {
  const auto found = std::ranges::find(fronts_, front);
  if (found != fronts_.end()) return static_cast<int>(found - fronts_.begin());
  const double scale = format_.units_per_metre;
  fronts_.push_back(front);
  front_records_.push_back(
      {static_cast<int>(records_.size()), front.columns, front.rows(), front.converging ? 1 : 0,
       static_cast<float>(front.margin * scale),
       static_cast<float>(front.diffracts ? recipe_.pulse.center_frequency / format_.units_per_second : 0)});
  for (const Emitter& firing : front.firings) {
    add(firing, Times::there);
    records_.back().programmed_delay =
        static_cast<float>((firing.delay - firing.late) * format_.units_per_second);
    records_.back().pitch = static_cast<float>(front.pitch * scale);
    records_.back().row_pitch = static_cast<float>(front.row_pitch * scale);
  }
  return static_cast<int>(fronts_.size()) - 1;
}

void TableSources::add_transmit(const Transmit& transmit, const WaveSources& waves, Records& records) {
  const Wave kind = waves.kind(transmit);
  if (kind == Wave::plane) {
    for (const std::optional<Transmit>& plane : waves.refracted_planes(transmit)) {
      add_transmit_record(plane.value_or(transmit), Paths::planes, format_, records);
      if (plane) continue;
      records.transmits.back().offset = never_path;
      records.transmits.back().margin = 0;
    }
    return;
  }
  Transmit timed{.wave = kind,
                 .origin = transmit.origin,
                 .time_zero = transmit.time_zero,
                 .direction = transmit.direction,
                 .source = transmit.source,
                 .beam = transmit.beam,
                 .beam_margin = transmit.beam_margin};
  int first = 0;
  if (kind == Wave::point) {
    first = add(waves.emitter(transmit), Times::there);
  } else {
    const Front front = waves.front(transmit);
    timed.beam = front.beam;
    first = add_front(front);
  }
  for (int layer = 0; layer < refraction_.layer_count(); ++layer) {
    add_transmit_record(timed, Paths::any, format_, records);
    records.transmits.back().first_firing = first;
  }
}

double TableSources::farthest_aside(const Vec3& normal) const {
  const std::array<Vec3, 2> box = bounds(recipe_.grid);
  double farthest = 0;
  for (int corners = 0; corners < 64; ++corners) {
    Vec3 offset;
    for (int axis = 0; axis < 3; ++axis)
      offset[axis] = box.at(corners >> axis & 1)[axis] -
                     ((corners >> (axis + 3) & 1) != 0 ? extent_.high : extent_.low)[axis];
    farthest = std::max(farthest, glm::length(across(offset, normal)));
  }
  return farthest;
}

}  // namespace glbeam
