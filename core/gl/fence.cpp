#include "core/gl/fence.hpp"

#include <glad/gl.h>

#include "core/gl/error.hpp"

namespace glbeam::gl {
namespace {

bool passes_within(void* sync, GLuint64 nanoseconds) {
  if (sync == nullptr) return true;
  const GLenum status = glClientWaitSync(static_cast<GLsync>(sync), 0, nanoseconds);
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
  while (!passes_within(sync_.get(), 1'000'000'000)) check("waiting for it");
}

bool Fence::has_passed() const { return passes_within(sync_.get(), 0); }

}  // namespace glbeam::gl
