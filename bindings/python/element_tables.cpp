#include "bindings/python/element_tables.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/schemes/probe.hpp"
#include "core/schemes/wave_fit.hpp"

namespace glbeam::python {
namespace {

using Place = std::array<double, 3>;

Place place_of(const Vec3& position) { return {position.x, position.y, position.z}; }

/// The elements that receive, under the probe's own numbers where each number has one place, and otherwise in
/// the order that they are met.
class ReceivingElements {
 public:
  explicit ReceivingElements(const std::vector<Group>& groups) {
    if (number_all(groups)) return;
    by_number_ = false;
    elements_.clear();
    number_all(groups);
  }

  [[nodiscard]] const Probe& probe() const { return elements_; }
  [[nodiscard]] int number_of(const Receiver& receiver) const {
    return by_number_ ? receiver.element.value_or(receiver.channel) : order_.at(key_of(receiver));
  }

 private:
  // The middle row and the middle column may have their middles in one place.
  using Key = std::pair<Place, Place>;
  static Key key_of(const Receiver& receiver) {
    return {place_of(receiver.position), place_of(receiver.axis)};
  }

  bool number_all(const std::vector<Group>& groups) {
    for (const Group& group : groups) {
      for (const Receiver& receiver : group.receivers) {
        order_.try_emplace(key_of(receiver), static_cast<int>(order_.size()));
        const std::size_t number = number_of(receiver);
        if (number >= elements_.size()) elements_.resize(number + 1, {Vec3(NAN), Vec3(NAN)});
        Element& element = elements_[number];
        if (!std::isnan(element.position.x) && element.position != receiver.position) return false;
        element = {receiver.position, receiver.normal};
      }
    }
    return true;
  }

  bool by_number_ = true;
  std::map<Key, int> order_;
  Probe elements_;
};

bool is_row_column(const Group& group) {
  return std::ranges::any_of(group.receivers,
                             [](const Receiver& each) { return each.axis != Vec3(0) || each.event != 0; });
}

/// Sets the times of the elements that fire: as they were listed, or else those within the beam.
void fill_delays(const Transmit& transmit, const Probe& probe, const Acquisition& acquisition,
                 std::span<double> times) {
  if (transmit.wave == Wave::none) return;
  const double speed = acquisition.sound_speed;
  std::map<Place, double> listed;
  const double later = transmit.firings.empty() ? 0 : delay_since_fit(transmit, speed);
  for (const Firing& firing : transmit.firings) listed[place_of(firing.position)] = firing.delay + later;
  // A source on the probe's face is the element there, or the few that it lies between.
  const bool on_face = transmit.wave == Wave::point && transmit.source == transmit.origin;
  double reach = speed / acquisition.pulse.center_frequency;
  for (const Element& element : probe)
    reach = std::fmin(reach, glm::distance(element.position, transmit.source));

  for (std::size_t index = 0; index < probe.size(); ++index) {
    const Vec3& position = probe[index].position;
    if (std::isnan(position.x)) continue;
    if (!listed.empty()) {
      if (const auto found = listed.find(place_of(position)); found != listed.end())
        times[index] = found->second;
    } else if (on_face) {
      if (glm::distance(position, transmit.source) <= 1.001 * reach) times[index] = transmit.time_zero;
    } else if (beam_weight(transmit, position) > 1 - 1e-9) {
      times[index] = arrival_time(transmit, position, speed);
    }
  }
}

}  // namespace

ElementTables element_tables(const Acquisition& acquisition) {
  const ReceivingElements elements(acquisition.groups);
  const Probe& probe = elements.probe();
  ElementTables tables;
  for (const Element& element : probe) {
    std::ranges::copy(place_of(element.position), std::back_inserter(tables.positions));
    std::ranges::copy(place_of(element.normal), std::back_inserter(tables.normals));
  }
  const std::size_t events = decoded_events(acquisition.decode_matrix, acquisition.raw.events);
  const std::size_t channels = acquisition.raw.channels;
  tables.receive_elements.assign(events * channels, -1);
  if (std::ranges::none_of(acquisition.groups, is_row_column))
    tables.delays.assign(events * probe.size(), NAN);
  for (const Group& group : acquisition.groups) {
    for (const Transmit& transmit : group.transmits) {
      for (const Receiver& receiver : group.receivers) {
        tables.receive_elements[(transmit.event + receiver.event) * channels + receiver.channel] =
            elements.number_of(receiver);
      }
      if (tables.delays.empty()) continue;
      fill_delays(transmit, probe, acquisition,
                  std::span(tables.delays).subspan(transmit.event * probe.size(), probe.size()));
    }
  }
  return tables;
}

}  // namespace glbeam::python
