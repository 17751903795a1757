// The probes of an MFMC sequence, and where they were for each trace.
#pragma once

#include <glm/mat4x4.hpp>

#include "core/io/read/reader.hpp"
#include "core/schemes/probe.hpp"

namespace glbeam::io::mfmc {

/// A number that the specification has as an attribute; some writers make it a dataset. Null if absent.
NodePtr value_node(const NodePtr& group, const std::string& name);

/// The object that item `index` of a dataset of references refers to.
NodePtr referred(const NodePtr& references, std::size_t index);

/// An element of one of the sequence's probes, at one of its placements. All count from 0.
struct PlacedElement {
  std::size_t placement = 0;
  std::size_t probe = 0;
  std::size_t element = 0;

  auto operator<=>(const PlacedElement&) const = default;
};

class MeasurementRequest {
 public:
  explicit MeasurementRequest(NodePtr sequence);

  [[nodiscard]] const std::vector<NodePtr>& nodes() const { return nodes_; }
  /// The place in PROBE_LIST of a probe that a law refers to.
  [[nodiscard]] std::size_t number_of(const NodePtr& probe) const;
  [[nodiscard]] std::size_t size(std::size_t probe) const { return elements_[probe].size(); }
  [[nodiscard]] bool is_dead(const PlacedElement& which) const {
    return dead_[which.probe][which.element] != 0;
  }
  /// In the file's global coordinates.
  [[nodiscard]] Element element(const PlacedElement& which) const;

  /// A point and the unit normal of the surface on which that element's wedge stands, if the file has them.
  [[nodiscard]] std::optional<Element> wedge_surface(const PlacedElement& which) const;

  /// Of each trace of a frame.
  [[nodiscard]] std::vector<std::size_t> placements(std::size_t frame, std::size_t traces) const;

  /// All frames are imaged with the first's placements; this tells what that means for the others.
  void report_motion(std::size_t traces, Recording& recording) const;

 private:
  [[nodiscard]] const glm::dmat4& pose(std::size_t placement, std::size_t probe) const {
    return poses_[placement * nodes_.size() + probe];
  }
  /// How far two poses of a probe put any of its elements apart.
  [[nodiscard]] double gap(std::size_t probe, const glm::dmat4& one, const glm::dmat4& other) const;

  NodePtr sequence_;
  std::vector<NodePtr> nodes_;
  std::vector<Probe> elements_;
  std::vector<std::vector<double>> dead_;
  std::vector<std::optional<Element>> surfaces_;
  std::vector<glm::dmat4> poses_;
};

}  // namespace glbeam::io::mfmc
