#include "core/gl/error.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

namespace glbeam::gl {

void check(std::string_view doing) {
  const GLenum error = glGetError();
  if (error == GL_CONTEXT_LOST || glGetGraphicsResetStatus() != GL_NO_ERROR) {
    throw Error(fmt::format("the GPU was reset, and its context lost, while {}", doing));
  }
  if (error == GL_OUT_OF_MEMORY) {
    throw Error(fmt::format("the GPU ran out of memory while {}; try a lower --gpu-memory", doing));
  }
  if (error != GL_NO_ERROR) throw Error(fmt::format("OpenGL error {:#x} while {}", error, doing));
}

}  // namespace glbeam::gl
