#pragma once

#include "core/schemes/probe.hpp"
#include "core/schemes/row_column.hpp"

namespace glbeam {

/// The face of a row-column array in world coordinates. The columns are spaced along axis 0, the rows
/// along 1.
struct ArrayFace {
  explicit ArrayFace(const RowColumn& description);

  [[nodiscard]] Vec3 step(int axis) const;

  /// The point of a line that is level with `point`.
  [[nodiscard]] Vec3 on_line(int axis, int line, const Vec3& point) const;

  /// Often only the receiving lines are counted in a description. If those are centred on the world's origin,
  /// the others are taken to be so too; if not, there are taken to be `other_lines` of them.
  [[nodiscard]] Probe corners(int receive_axis, int channels, int other_lines) const;

  std::array<double, 2> pitch;
  Vec3 corner{0};
  std::array<Vec3, 2> axes{};
  Vec3 normal{0};
};

}  // namespace glbeam
