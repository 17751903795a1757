#include "core/schemes/probe_edges.hpp"

#include <algorithm>

#include "core/model/error.hpp"
#include "core/schemes/principal_axes.hpp"
#include "core/schemes/receiver_list.hpp"

namespace glbeam {
namespace {

// Places along a direction that are this part of the probe's size apart are those of one row or column.
constexpr double same_row = 1e-4;

[[noreturn]] void refuse_shape() {
  throw InputError("fit_window needs a flat or convex probe of under 170 degrees");
}

ProbeEdges::Side side_along(std::vector<Receiver> receivers, const Vec3& direction) {
  const auto place = [&](const Receiver& receiver) { return glm::dot(receiver.position, direction); };
  std::ranges::stable_sort(receivers, {}, place);
  const double size = place(receivers.back()) - place(receivers.front());
  if (glm::dot(receivers.back().normal - receivers.front().normal, direction) < -0.01) refuse_shape();
  const auto beyond = [&](auto outermost, auto end) {
    const auto inner = std::find_if(outermost, end, [&](const Receiver& receiver) {
      return std::abs(place(receiver) - place(*outermost)) > same_row * size;
    });
    const Vec3 tangent = glm::normalize(across(direction, outermost->normal));
    Receiver edge = *outermost;
    edge.position += tangent * (place(edge) - place(*inner)) / glm::dot(tangent, direction) / 2.0;
    return edge;
  };
  return {direction,
          {beyond(receivers.begin(), receivers.end()), beyond(receivers.rbegin(), receivers.rend())}};
}

ProbeEdges edges_of(const std::vector<Receiver>& receivers) {
  Vec3 normal(0);
  for (const Receiver& receiver : receivers) normal += receiver.normal;
  for (const Receiver& receiver : receivers) {
    if (glm::dot(receiver.normal, normal) <= 0.087 * glm::length(normal)) refuse_shape();
  }
  normal = glm::normalize(normal);
  std::vector<Vec3> places;
  places.reserve(receivers.size());
  for (const Receiver& receiver : receivers)
    places.push_back(across(across(receiver.position, receiver.axis), normal));
  const PrincipalAxes spread(places);
  if (spread.spreads[0] < 1e-9) return {};
  if (spread.spreads[1] < 1e-3 * spread.spreads[0]) return {{side_along(receivers, spread.axes[0]), {}}};
  // A square has no principal axes.
  const Vec3 first = glm::normalize(across(std::abs(normal.x) < 0.9 ? Vec3(1, 0, 0) : Vec3(0, 0, 1), normal));
  return {{side_along(receivers, first), side_along(receivers, glm::cross(normal, first))}};
}

}  // namespace

void fit_windows(std::vector<Group>& groups) {
  const ReceiverList all(groups);
  for (const Group& unfitted : groups) {
    if (unfitted.edges) continue;
    // Rows and columns are each a probe.
    const Vec3 axis = unfitted.receivers.front().axis;
    std::vector<Receiver> parallel = all.receivers();
    std::erase_if(parallel, [&](const Receiver& receiver) { return receiver.axis != axis; });
    const ProbeEdges edges = edges_of(parallel);
    for (Group& group : groups) {
      if (group.receivers.front().axis == axis) group.edges = edges;
    }
  }
}

}  // namespace glbeam
