#include "core/gl/buffer.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>

#include "core/gl/error.hpp"
#include "core/gl/fence.hpp"

namespace glbeam::gl {
namespace {

GLintptr as_offset(std::size_t bytes) { return static_cast<GLintptr>(bytes); }

// Shaders read whole words, so a block that ends within one is bound to that word's end.
std::size_t whole_words(std::size_t bytes) { return std::max<std::size_t>((bytes + 3) / 4 * 4, 4); }

}  // namespace

void BufferView::bind(int binding) const {
  glBindBufferRange(GL_SHADER_STORAGE_BUFFER, binding, name, as_offset(offset), as_offset(whole_words(size)));
}

void BufferView::write(std::span<const std::byte> bytes) const {
  glNamedBufferSubData(name, as_offset(offset), as_offset(bytes.size()), bytes.data());
}

void BufferView::read(std::span<std::byte> bytes) const {
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  // While NVIDIA's driver waits in the next call, no other context can issue work.
  Fence::insert().wait();
  glGetNamedBufferSubData(name, as_offset(offset), as_offset(bytes.size()), bytes.data());
  check("reading results back");
}

void BufferView::clear() const {
  glClearNamedBufferSubData(name, GL_R32UI, as_offset(offset), as_offset(whole_words(size)), GL_RED_INTEGER,
                            GL_UNSIGNED_INT, nullptr);
}

void BufferView::copy_to(const BufferView& destination) const {
  glCopyNamedBufferSubData(name, destination.name, as_offset(offset), as_offset(destination.offset),
                           as_offset(size));
}

Buffer::Buffer(std::string_view label, std::size_t bytes, Memory memory) : size_(bytes) {
  GLuint name = 0;
  glCreateBuffers(1, &name);
  object_ = Object(Object::Kind::buffer, name, label);

  const bool is_mapped = memory != Memory::device;
  const GLbitfield access = GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT |
                            (memory == Memory::upload ? GL_MAP_WRITE_BIT : GL_MAP_READ_BIT);
  const GLintptr stored = as_offset(whole_words(bytes));
  glNamedBufferStorage(name, stored, nullptr,
                       is_mapped ? access | GL_CLIENT_STORAGE_BIT : GL_DYNAMIC_STORAGE_BIT);
  const std::string doing = fmt::format("allocating {} MiB for {}", (bytes >> 20) + 1, label);
  check(doing);
  if (is_mapped) {
    mapped_ = static_cast<std::byte*>(glMapNamedBufferRange(name, 0, stored, access));
    check(doing);
  }
}

}  // namespace glbeam::gl
