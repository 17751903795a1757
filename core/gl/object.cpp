#include "core/gl/object.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <atomic>

namespace glbeam::gl {
namespace {

constexpr std::size_t most_label_bytes = 255;  // All that OpenGL promises.

std::atomic<std::size_t> living_objects = 0;

}  // namespace

Object::Object(Kind kind, unsigned name, std::string_view label) : kind_(kind), name_(name) {
  ++living_objects;
  constexpr std::array<GLenum, 4> identifiers{GL_BUFFER, GL_TEXTURE, GL_PROGRAM, GL_QUERY};
  glObjectLabel(identifiers.at(static_cast<std::size_t>(kind)), name,
                static_cast<GLsizei>(std::min(label.size(), most_label_bytes)), label.data());
}

Object::~Object() {
  if (name_ == 0) return;
  --living_objects;
  switch (kind_) {
    case Kind::buffer:
      glDeleteBuffers(1, &name_);
      break;
    case Kind::texture:
      glDeleteTextures(1, &name_);
      break;
    case Kind::program:
      glDeleteProgram(name_);
      break;
    case Kind::query:
      glDeleteQueries(1, &name_);
      break;
  }
}

std::size_t Object::count() { return living_objects; }

}  // namespace glbeam::gl
