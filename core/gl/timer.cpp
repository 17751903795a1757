#include "core/gl/timer.hpp"

#include <glad/gl.h>

namespace glbeam::gl {

Timer::Timer(bool software) : software_(software) {}

void Timer::mark(Stamp& stamp) const {
  if (software_) {
    glFinish();
    stamp.time = std::chrono::steady_clock::now();
    return;
  }
  if (stamp.query.name() == 0) {
    GLuint name = 0;
    glCreateQueries(GL_TIMESTAMP, 1, &name);
    stamp.query = Object(Object::Kind::query, name, "timer");
  }
  glQueryCounter(stamp.query.name(), GL_TIMESTAMP);
}

void Timer::start() { mark(start_); }

void Timer::stop() { mark(stop_); }

double Timer::seconds() const {
  if (software_) return std::chrono::duration<double>(stop_.time - start_.time).count();
  GLuint64 start = 0;
  GLuint64 stop = 0;
  glGetQueryObjectui64v(start_.query.name(), GL_QUERY_RESULT, &start);
  glGetQueryObjectui64v(stop_.query.name(), GL_QUERY_RESULT, &stop);
  return static_cast<double>(stop - start) * 1e-9;
}

}  // namespace glbeam::gl
