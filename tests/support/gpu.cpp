#include "tests/support/gpu.hpp"

#include <glad/gl.h>
#include <gtest/gtest.h>

namespace glbeam::test {
namespace {

void GLAD_API_PTR fail_test(GLenum source, GLenum type, GLuint /*id*/, GLenum severity, GLsizei /*length*/,
                            const GLchar* message, const void* /*user*/) {
  // A shader that does not compile throws; the rest is advice on where buffers live.
  if (source == GL_DEBUG_SOURCE_SHADER_COMPILER || type == GL_DEBUG_TYPE_PERFORMANCE ||
      severity == GL_DEBUG_SEVERITY_NOTIFICATION) {
    return;
  }
  ADD_FAILURE() << "OpenGL: " << message;
}

}  // namespace

Gpu::Gpu() : context(std::nullopt, true) {
  glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  glDebugMessageCallback(fail_test, nullptr);
}

Gpu& gpu() {
  // Never destroyed: the driver may be gone before static objects are.
  static Gpu* const shared = new Gpu;
  return *shared;
}

}  // namespace glbeam::test
