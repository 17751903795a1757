#pragma once

#include <deque>

#include "core/engine/device_image.hpp"
#include "core/gl/programs.hpp"

namespace glbeam {

/// The coherent mean of the latest images.
class FrameAverage {
 public:
  explicit FrameAverage(gl::Programs& programs) : programs_(programs) {}

  /// Keeps a copy of `image`, and the `count` - 1 before it unless the shape changed.
  void add(const DeviceImage& image, std::size_t count);
  void clear() { latest_.clear(); }

  /// Valid until the next call.
  DeviceImage mean();

 private:
  gl::Programs& programs_;
  ImageShape shape_;
  std::deque<gl::Buffer> latest_;
  gl::Buffer mean_;
};

}  // namespace glbeam
