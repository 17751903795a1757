#pragma once

#include "core/render/envelope.hpp"
#include "core/render/grid_frame.hpp"

namespace glbeam::render {

/// The renderer's copy of an image.
struct Scene {
  [[nodiscard]] bool is_flow() const { return shape.quantity == Quantity::velocity; }
  /// Whether the envelopes lie on `sector` and not on the box.
  [[nodiscard]] bool is_scanned() const { return envelope.grid().apex.has_value(); }
  /// Squeezed. The views' shaders count positions in its indices.
  [[nodiscard]] Grid box() const { return squeezed(shape.grid); }

  ImageShape shape;   ///< Its grid is a box.
  Envelope envelope;  ///< The B-mode, in a flow image.
  Envelope power;     ///< This and `velocity` only in a flow image.
  Envelope velocity;
  std::optional<Grid> sector;  ///< Nothing is shown outside it.
};

}  // namespace glbeam::render
