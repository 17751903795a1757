#pragma once

#include "core/render/envelope.hpp"
#include "core/render/grid_frame.hpp"

namespace glbeam::render {

/// The renderer's copy of an image.
struct Scene {
  [[nodiscard]] bool is_flow() const { return shape.quantity == Quantity::velocity; }
  /// As colours, or as arrows.
  [[nodiscard]] bool has_velocity() const { return is_flow() || shape.quantity == Quantity::vector; }
  /// Whether the envelopes lie on `sector` and not on the box.
  [[nodiscard]] bool is_scanned() const { return envelope.grid().apex.has_value(); }
  /// Squeezed. The views' shaders count positions in its indices.
  [[nodiscard]] Grid box() const { return squeezed(shape.grid); }
  /// In the envelopes, of a point or its foot on a plane or line. Nothing where the image is not shown.
  [[nodiscard]] std::optional<Vec3> index_at(const Vec3& point) const;

  ImageShape shape;            ///< Its grid is a box.
  Envelope envelope;           ///< The B-mode, in a flow image.
  Envelope power;              ///< This and `velocity` only in a flow image.
  Envelope velocity;           ///< Of vectors, their speed.
  std::optional<Grid> sector;  ///< Nothing is shown outside it.
  std::shared_ptr<const std::vector<float>> vectors;
};

}  // namespace glbeam::render
