#include "core/gl/address.hpp"

#include <glad/gl.h>

namespace glbeam::gl {

glm::uvec2 resident_address(const Buffer& buffer) {
  const GLuint name = buffer.view().name;
  if (glIsNamedBufferResidentNV(name) != GL_TRUE) glMakeNamedBufferResidentNV(name, GL_READ_WRITE);
  glMemoryBarrier(GL_SHADER_GLOBAL_ACCESS_BARRIER_BIT_NV);
  GLuint64EXT address = 0;
  glGetNamedBufferParameterui64vNV(name, GL_BUFFER_GPU_ADDRESS_NV, &address);
  return {address & 0xffffffff, address >> 32};
}

}  // namespace glbeam::gl
