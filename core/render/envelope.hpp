#pragma once

#include <vector>

#include "core/gl/texture.hpp"
#include "core/model/image.hpp"
#include "core/render/device.hpp"
#include "generated/envelope.hpp"

namespace glbeam::render {

/// An image's amplitudes in a texture, which no storage block limits. Velocity keeps its sign.
class Envelope {
 public:
  explicit Envelope(const Device& device) : device_(device) {}

  void set(const ImageShape& shape, gl::BufferView values);
  [[nodiscard]] Envelope copy() const;

  /// The image's grid, squeezed. Every index given to a shader is one of this grid's.
  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] glm::ivec3 counts() const { return {grid_.counts[0], grid_.counts[1], grid_.counts[2]}; }
  [[nodiscard]] EnvelopeLayout layout() const { return layout_; }
  [[nodiscard]] const gl::Texture& texture() const { return texture_; }

  /// Interpolated at fractional indices; the fourth part is unused. Waits for the GPU.
  [[nodiscard]] std::vector<float> sample(const std::vector<glm::vec4>& indices) const;
  /// Every voxel, in memory order. Waits for the GPU.
  [[nodiscard]] std::vector<float> download() const;

 private:
  Device device_;
  Grid grid_;
  EnvelopeLayout layout_ = EnvelopeLayout::flat;
  gl::Texture texture_;
};

}  // namespace glbeam::render
