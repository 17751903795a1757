#pragma once

#include "core/render/envelope.hpp"

namespace glbeam::render {

/// The renderer's copy of an image.
struct Scene {
  [[nodiscard]] bool is_flow() const { return shape.quantity == Quantity::velocity; }

  ImageShape shape;
  Envelope envelope;  ///< The B-mode, in a flow image.
  Envelope power;     ///< This and `velocity` only in a flow image.
  Envelope velocity;
};

}  // namespace glbeam::render
