#include "core/gl/texture.hpp"

#include <glad/gl.h>

#include "core/gl/error.hpp"
#include "core/gl/fence.hpp"

namespace glbeam::gl {

Texture::Texture(std::string_view label, unsigned target, glm::ivec3 size)
    : size_(size), is_volume_(target == GL_TEXTURE_3D) {
  GLuint texture = 0;
  glCreateTextures(target, 1, &texture);
  object_ = Object(Object::Kind::texture, texture, label);
  if (is_volume_) {
    glTextureStorage3D(texture, 1, GL_R32F, size.x, size.y, size.z);
  } else {
    glTextureStorage2D(texture, 1, GL_RGBA8, size.x, size.y);
  }
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
    glTextureParameteri(texture, filter, GL_LINEAR);
  }
  for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
    glTextureParameteri(texture, wrap, GL_CLAMP_TO_EDGE);
  }
  check("making a texture");
}

Texture Texture::picture(std::string_view label, glm::ivec2 size) {
  return {label, GL_TEXTURE_2D, {size, 1}};
}

Texture Texture::volume(std::string_view label, glm::ivec3 size) { return {label, GL_TEXTURE_3D, size}; }

Texture Texture::copy(std::string_view label) const {
  const GLenum target = is_volume_ ? GL_TEXTURE_3D : GL_TEXTURE_2D;
  Texture result(label, target, size_);
  glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
  glCopyImageSubData(name(), target, 0, 0, 0, 0, result.name(), target, 0, 0, 0, 0, size_.x, size_.y,
                     size_.z);
  return result;
}

void Texture::bind_sampler(int binding) const { glBindTextureUnit(binding, name()); }

void Texture::bind_image(int binding) const {
  glBindImageTexture(binding, name(), 0, is_volume_ ? GL_TRUE : GL_FALSE, 0, GL_WRITE_ONLY,
                     is_volume_ ? GL_R32F : GL_RGBA8);
}

void Texture::write(std::span<const std::byte> bytes) {
  if (is_volume_) {
    glTextureSubImage3D(name(), 0, 0, 0, 0, size_.x, size_.y, size_.z, GL_RED, GL_FLOAT, bytes.data());
  } else {
    glTextureSubImage2D(name(), 0, 0, 0, size_.x, size_.y, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
  }
}

void Texture::read(std::span<std::byte> bytes) const {
  glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
  Fence::insert().wait();  // As for a buffer.
  glGetTextureImage(name(), 0, is_volume_ ? GL_RED : GL_RGBA, is_volume_ ? GL_FLOAT : GL_UNSIGNED_BYTE,
                    static_cast<GLsizei>(bytes.size()), bytes.data());
  check("reading a texture");
}

}  // namespace glbeam::gl
