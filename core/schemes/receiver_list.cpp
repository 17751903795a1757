#include "core/schemes/receiver_list.hpp"

#include <algorithm>

#include "core/model/error.hpp"
#include "core/schemes/principal_axes.hpp"

namespace glbeam {

bool is_row(const std::vector<Vec3>& places) {
  for (std::size_t i = 2; i < places.size(); ++i) {
    const Vec3 before = places[i - 1] - places[i - 2];
    const Vec3 after = places[i] - places[i - 1];
    if (glm::dot(before, after) <= 0.7 * glm::length(before) * glm::length(after)) return false;
  }
  return true;
}

ReceiverList::ReceiverList(const std::vector<Group>& groups) {
  for (const Group& group : groups) {
    for (const Receiver& receiver : group.receivers) {
      if (indices_.try_emplace(key_of(receiver)).second) receivers_.push_back(receiver);
    }
  }
  // Receivers that move from event to event are met in any order.
  std::ranges::stable_sort(receivers_, {}, &Receiver::element);
  renumber();
}

ReceiverList ReceiverList::in_row(const std::vector<Group>& groups, std::string_view user) {
  ReceiverList list(groups);
  const Vec3 axis = list.receivers_.front().axis;
  const auto places = [&] {
    std::vector<Vec3> all;
    all.reserve(list.receivers_.size());
    for (const Receiver& receiver : list.receivers_) all.push_back(across(receiver.position, axis));
    return all;
  };
  const Vec3 along = PrincipalAxes(places()).axes[0];
  std::ranges::stable_sort(list.receivers_, {},
                           [&](const Receiver& receiver) { return glm::dot(receiver.position, along); });
  list.renumber();
  const auto is_parallel = [&](const Receiver& receiver) {
    return receiver.axis == axis || receiver.axis == -axis;
  };
  if (!std::ranges::all_of(list.receivers_, is_parallel) || !is_row(places()))
    throw InputError("{} needs receivers in one row, as a linear, convex or phased probe has", user);
  return list;
}

ReceiverList::Key ReceiverList::key_of(const Receiver& receiver) {
  const Vec3 place = across(receiver.position, receiver.axis);
  const Vec3& normal = receiver.normal;
  const Vec3& axis = receiver.axis;
  return {place.x, place.y, place.z, normal.x, normal.y, normal.z, axis.x, axis.y, axis.z};
}

void ReceiverList::renumber() {
  for (int index = 0; index < size(); ++index) indices_[key_of(receivers_[index])] = index;
}

}  // namespace glbeam
