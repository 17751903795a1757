// A group's traces as a box of three indices, each in an order along which the geometry changes smoothly if
// it can.
#pragma once

#include <array>

#include "core/stages/beamform/shapes.hpp"

namespace glbeam::factorized {

/// The indices of a trace. Receivers that form no lattice are all columns of one line.
enum Index { columns, lines, transmits };

/// A group with its traces in the order [transmit][line][column]. A receiver that it lacks weighs 0.
struct OrderedGroup : Group {
  explicit OrderedGroup(const Group& group);

  std::optional<Lattice> lattice;
  std::array<std::vector<double>, 3> places;  ///< Of each element along its index, rising.
};

/// The geometry of real or virtual elements. Paths are in samples. Weights leave out those that do not depend
/// on the point, which the traces have.
class Aperture {
 public:
  Aperture(const OrderedGroup& group, const Recipe& recipe);

  /// With virtual elements at those places of one index, between the present ones.
  [[nodiscard]] Aperture resampled(int index, const std::vector<double>& at) const;

  [[nodiscard]] glm::ivec3 counts() const { return {places[0].size(), places[1].size(), places[2].size()}; }
  /// Whether the index runs along a line or a gentle curve.
  [[nodiscard]] bool is_smooth(int index) const;
  [[nodiscard]] Receiver receiver(glm::ivec3 trace) const;

  /// The part of a trace's path that depends on that index: its transmit's or its receiver's.
  [[nodiscard]] double path(int index, glm::ivec3 trace, const Vec3& point) const;
  [[nodiscard]] double weight(int index, glm::ivec3 trace, const Vec3& point) const;
  /// Of the path, in samples a voxel along each index of the grid.
  [[nodiscard]] Vec3 slope(int index, glm::ivec3 trace, const Vec3& point) const;

  std::vector<Transmit> waves;
  std::vector<Receiver> receivers;  ///< Unless there is a lattice.
  std::optional<Lattice> lattice;   ///< Only its plane.
  std::array<std::vector<double>, 3> places;
  std::array<bool, 3> mergeable{};

 private:
  double rate_;
  double sound_speed_;
  double f_number_;
  Window window_;
  bool transmit_apodization_;
  std::array<Vec3, 3> steps_;
};

/// Whether the weights across the receive aperture fall to 0 with no jump.
bool has_smooth_window(const Recipe& recipe);

}  // namespace glbeam::factorized
