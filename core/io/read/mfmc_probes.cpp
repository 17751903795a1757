#include "core/io/read/mfmc_probes.hpp"

#include <cmath>
#include <glm/gtc/matrix_inverse.hpp>
#include <set>

#include "core/io/read/listed_probe.hpp"

namespace glbeam::io::mfmc {
namespace {

std::vector<Vec3> vectors(const NodePtr& group, const char* name, std::optional<std::size_t> count = {}) {
  const ArrayFormat format = group->require_array(name)->format();
  const std::vector<double> values = group->numbers(name);
  const auto finite = [](double value) { return std::isfinite(value); };
  if (format.shape.empty() || format.shape.back() != 3 || (count && values.size() != 3 * *count) ||
      !std::ranges::all_of(values, finite)) {
    throw InputError("{} is {}; expected {} x 3 finite numbers", group->path_to(name), format.text(),
                     count ? std::to_string(*count) : "N");
  }
  std::vector<Vec3> found;
  for (std::size_t index = 0; index < values.size(); index += 3)
    found.emplace_back(values[index], values[index + 1], values[index + 2]);
  return found;
}

Probe probe_elements(const NodePtr& probe) {
  const std::vector<Vec3> positions = vectors(probe, "ELEMENT_POSITION");
  if (positions.size() > max_channels)
    throw InputError("{} has {} elements; the limit is {}", probe->path(), positions.size(), max_channels);
  return probe_from_faces(positions, vectors(probe, "ELEMENT_MAJOR", positions.size()),
                          vectors(probe, "ELEMENT_MINOR", positions.size()));
}

std::optional<Element> own_wedge_surface(const NodePtr& probe) {
  const NodePtr point = value_node(probe, "WEDGE_SURFACE_POINT");
  const NodePtr normal = value_node(probe, "WEDGE_SURFACE_NORMAL");
  if (!point || !normal) return std::nullopt;
  const auto vector_of = [](const NodePtr& node) {
    const std::vector<double> values = node->numbers("");
    return values.size() == 3 ? Vec3(values[0], values[1], values[2]) : Vec3(NAN);
  };
  const Element surface{vector_of(point), glm::normalize(vector_of(normal))};
  return std::isfinite(glm::dot(surface.position, surface.normal)) ? std::optional(surface) : std::nullopt;
}

Element posed(const Element& own, const glm::dmat4& matrix) {
  return {Vec3(matrix * glm::dvec4(own.position, 1)), Vec3(matrix * glm::dvec4(own.normal, 0))};
}

// From a probe's coordinates to the global ones; indexed (placement, probe).
std::vector<glm::dmat4> read_poses(const NodePtr& sequence, std::size_t probes) {
  const std::vector<Vec3> positions = vectors(sequence, "PROBE_POSITION");
  if (positions.size() % probes != 0) {
    throw InputError("{} has {} positions; expected one for each of {} probes at each placement",
                     sequence->path_to("PROBE_POSITION"), positions.size(), probes);
  }
  const std::vector<Vec3> xs = vectors(sequence, "PROBE_X_DIRECTION", positions.size());
  const std::vector<Vec3> ys = vectors(sequence, "PROBE_Y_DIRECTION", positions.size());
  std::vector<glm::dmat4> poses;
  for (std::size_t index = 0; index < positions.size(); ++index) {
    const Vec3 x = glm::normalize(xs[index]);
    const Vec3 z = glm::normalize(glm::cross(x, ys[index]));
    if (!std::isfinite(glm::length(z))) {
      throw InputError("{} and PROBE_Y_DIRECTION span no plane at placement {}",
                       sequence->path_to("PROBE_X_DIRECTION"), index / probes + 1);
    }
    poses.emplace_back(glm::dvec4(x, 0), glm::dvec4(glm::cross(z, x), 0), glm::dvec4(z, 0),
                       glm::dvec4(positions[index], 1));
  }
  return poses;
}

}  // namespace

NodePtr value_node(const NodePtr& group, const std::string& name) {
  const NodePtr attribute = group->find("@" + name);
  return attribute ? attribute : group->find(name);
}

NodePtr referred(const NodePtr& references, std::size_t index) {
  NodePtr object = references->item(index);
  if (!object || object == references)
    throw InputError("item {} of {} is no reference to an object of the file", index + 1, references->path());
  return object;
}

MeasurementRequest::MeasurementRequest(NodePtr sequence) : sequence_(std::move(sequence)) {
  const NodePtr list = sequence_->require("PROBE_LIST");
  for (std::size_t index = 0; index < list->item_count(); ++index) {
    const NodePtr& probe = nodes_.emplace_back(referred(list, index));
    const std::size_t count = elements_.emplace_back(probe_elements(probe)).size();
    surfaces_.push_back(own_wedge_surface(probe));
    dead_.push_back(probe->find("DEAD_ELEMENT") ? probe->numbers("DEAD_ELEMENT", count)
                                                : std::vector<double>(count));
  }
  poses_ = read_poses(sequence_, nodes_.size());
}

std::size_t MeasurementRequest::number_of(const NodePtr& probe) const {
  const auto found = std::ranges::find(nodes_, probe->path(), &Node::path);
  if (found == nodes_.end())
    throw InputError("a law refers to {}, which is not in {}", probe->path(),
                     sequence_->path_to("PROBE_LIST"));
  return found - nodes_.begin();
}

Element MeasurementRequest::element(const PlacedElement& which) const {
  return posed(elements_[which.probe][which.element], pose(which.placement, which.probe));
}

std::optional<Element> MeasurementRequest::wedge_surface(const PlacedElement& which) const {
  const std::optional<Element>& own = surfaces_[which.probe];
  return own ? std::optional(posed(*own, pose(which.placement, which.probe))) : std::nullopt;
}

std::vector<std::size_t> MeasurementRequest::placements(std::size_t frame, std::size_t traces) const {
  const std::string path = sequence_->path_to("PROBE_PLACEMENT_INDEX");
  Samples table(sequence_->require_array("PROBE_PLACEMENT_INDEX"), path, {Role::frame, Role::channel});
  if (table.length(Role::channel) != traces || table.length(Role::frame) <= frame ||
      table.array()->format().complex) {
    throw InputError("{} is {}; expected a row of {} for each frame", path, table.array()->format().text(),
                     traces);
  }
  table.narrow(Role::frame, frame, 1);
  std::vector<double> numbers(traces);
  table.array()->read(table.box(), Number::float64, std::as_writable_bytes(std::span(numbers)));
  const std::size_t count = poses_.size() / nodes_.size();
  std::vector<std::size_t> found;
  for (const double number : numbers) {
    if (!(number >= 1 && number <= static_cast<double>(count)))
      throw InputError("{} holds {}; expected a placement from 1 to {}", path, number, count);
    found.push_back(static_cast<std::size_t>(number) - 1);
  }
  return found;
}

double MeasurementRequest::gap(std::size_t probe, const glm::dmat4& one, const glm::dmat4& other) const {
  double widest = 0;
  for (const Element& element : elements_[probe])
    widest = std::max(widest, glm::length((one - other) * glm::dvec4(element.position, 1)));
  return widest;
}

void MeasurementRequest::report_motion(std::size_t traces, Recording& recording) const {
  const double tolerance = recording.wavelength() / 20;
  const std::vector<std::size_t> first = placements(0, traces);
  for (std::size_t frame = 1; frame < recording.frames.count && poses_.size() > nodes_.size(); ++frame) {
    const std::vector<std::size_t> later = placements(frame, traces);
    std::set<std::pair<std::size_t, std::size_t>> moves;
    for (std::size_t trace = 0; trace < traces; ++trace) moves.emplace(first[trace], later[trace]);
    const glm::dmat4 motion = pose(later.front(), 0) * glm::affineInverse(pose(first.front(), 0));
    for (const auto& [from, to] : moves) {
      for (std::size_t probe = 0; probe < nodes_.size(); ++probe) {
        if (gap(probe, motion * pose(from, probe), pose(to, probe)) > tolerance) {
          return recording.warn(
              "the placements in {} lie otherwise to each other in frame {} than in the first, whose "
              "geometry "
              "all frames are imaged with; such frames are out of focus",
              sequence_->path_to("PROBE_POSITION"), frame);
        }
        if (gap(probe, pose(from, probe), pose(to, probe)) > tolerance) {
          recording.note(
              "the probe moves from frame to frame; the images move with it, and all have the first's "
              "coordinates");
        }
      }
    }
  }
}

}  // namespace glbeam::io::mfmc
