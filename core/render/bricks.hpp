#pragma once

#include "core/render/envelope.hpp"

namespace glbeam::render {

/// The least and greatest amplitude of each brick of an envelope, and of ever larger groups of bricks up to
/// one. shaders/render/bricks.glsl gives the layout.
class Bricks {
 public:
  explicit Bricks(const Device& device) : device_(device) {}

  void refit(const Envelope& envelope);

  [[nodiscard]] gl::BufferView nodes() const { return nodes_.view().part(0, node_count_ * sizeof(unsigned)); }
  [[nodiscard]] int top_tier() const { return top_tier_; }

 private:
  Device device_;
  gl::Buffer nodes_;
  std::size_t node_count_ = 0;
  int top_tier_ = 0;
};

}  // namespace glbeam::render
