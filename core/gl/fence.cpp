#include "core/gl/fence.hpp"

#include <glad/gl.h>

#include "core/gl/error.hpp"

namespace glbeam::gl {
namespace {

bool passes_within_a_second(void* sync) {
  if (sync == nullptr) return true;
  const GLenum status = glClientWaitSync(static_cast<GLsync>(sync), 0, 1'000'000'000);
  if (status == GL_WAIT_FAILED) check("waiting for it");
  return status != GL_TIMEOUT_EXPIRED;
}

}  // namespace

void Fence::Deleter::operator()(void* sync) const { glDeleteSync(static_cast<GLsync>(sync)); }

Fence Fence::insert() {
  Fence fence;
  fence.sync_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
  glFlush();
  return fence;
}

void Fence::wait() const {
  while (!passes_within_a_second(sync_.get())) check("waiting for it");
}

}  // namespace glbeam::gl
