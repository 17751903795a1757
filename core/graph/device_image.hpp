#pragma once

#include "core/gl/buffer.hpp"
#include "core/model/image.hpp"

namespace glbeam {

/// One frame on the GPU, laid out as an Image is. Its offset is aligned for binding, but it may be larger
/// than one storage block.
struct DeviceImage {
  ImageShape shape;
  gl::BufferView values;
};

/// Waits for the GPU. Throws a gl::Error if any of the work failed, so a fault never passes as a black image.
Image download(const DeviceImage& image);

}  // namespace glbeam
