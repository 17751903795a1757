#pragma once

#include <cstddef>
#include <string_view>

#include "core/gl/buffer.hpp"
#include "core/gl/programs.hpp"
#include "generated/device.hpp"

namespace glbeam::render {

/// What the renderer's parts run on.
struct Device {
  /// Dispatches, and sets a barrier.
  template <class Shader>
  void run(const Shader& shader, const typename Shader::Uniforms& uniforms, glm::ivec3 groups) const {
    programs->dispatch(shader, uniforms, groups);
    gl::barrier();
  }

  gl::Programs* programs = nullptr;
  DeviceLimits limits;
};

inline int groups_for(std::size_t items, int per_group) {
  return static_cast<int>((items + per_group - 1) / per_group);
}

/// Makes `buffer` at least so large; its contents may be lost.
inline void reserve(gl::Buffer& buffer, std::string_view label, std::size_t bytes) {
  if (buffer.size() < bytes) buffer = gl::Buffer(label, bytes);
}

}  // namespace glbeam::render
