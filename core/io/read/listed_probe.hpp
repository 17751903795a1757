#pragma once

#include <span>
#include <vector>

#include "core/io/read/reader.hpp"
#include "core/schemes/sequence.hpp"

namespace glbeam::io {

/// A table of positions as rows of `elements` values, whichever way the file has it round.
std::vector<double> position_rows(const NodePtr& node, std::string_view path, std::size_t elements);

/// From rows of `elements` values each: x, y, z and, if there are more, azimuth and elevation in radians.
/// Normals follow the positions unless some angle is not 0.
Probe probe_from_rows(std::span<const double> rows, std::size_t elements, double metres_per_unit = 1);

/// The same for a format that always lists angles: a flat probe whose angles are 0 faces +z, even a ring.
Probe oriented_probe(std::span<const double> rows, std::size_t elements, double metres_per_unit = 1);

/// From the two axes of each element's face. Unless all are at right angles, the normals follow the
/// positions.
Probe probe_from_faces(std::span<const Vec3> positions, std::span<const Vec3> long_axes,
                       std::span<const Vec3> short_axes);

/// Those whose weight is not 0; all if `weights` is empty.
Probe active_elements(const Probe& probe, std::span<const double> weights);

/// A probe that a file lists element by element. Files list a row-column array as the centres of its lines:
/// one run along x and one along y. Those become lines again.
class ListedProbe {
 public:
  explicit ListedProbe(Probe probe);

  [[nodiscard]] const Probe& elements() const { return probe_; }
  [[nodiscard]] bool row_column() const { return !axes_.empty(); }
  /// Element k on channel k.
  [[nodiscard]] std::vector<Receiver> receivers() const;

  /// Sets the recording's groups and code; see `glbeam::set_sequence`.
  void set_sequence(std::vector<ListedEvent> events, Recording& recording) const;

 private:
  /// The wave of elements that fire at `times`, but for those whose time is NaN.
  [[nodiscard]] Transmit fitted_wave(std::span<const double> times, const Acquisition& acquisition) const;

  Probe probe_;
  std::vector<Vec3> axes_;  ///< Along each line; empty for points.
};

}  // namespace glbeam::io
