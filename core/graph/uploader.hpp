#pragma once

#include <array>

#include "core/gl/buffer.hpp"
#include "core/gl/fence.hpp"
#include "core/model/source.hpp"

namespace glbeam {

/// Sources write straight into persistently mapped memory. There are two such buffers, so that one is filled
/// while the GPU copies from the other and computes.
class Uploader {
 public:
  /// Frame `first + i` goes to `i * stride` in `destination`.
  void upload(Source& source, std::size_t first, int count, const gl::BufferView& destination,
              std::size_t stride);

 private:
  struct Slot {
    gl::Buffer buffer;
    gl::Fence copied;
  };

  std::array<Slot, 2> slots_;
  std::size_t uses_ = 0;
};

}  // namespace glbeam
