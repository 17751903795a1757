#pragma once

#include <cstddef>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <string_view>

#include "core/gl/object.hpp"

namespace glbeam::gl {

/// A texture of one level, filtered linearly and clamped at its edges. Contents start undefined.
class Texture {
 public:
  Texture() = default;
  /// Two dimensions of RGBA8. Row 0 is the top of a picture. Throws if memory runs out.
  static Texture picture(std::string_view label, glm::ivec2 size);
  /// Three dimensions of one float.
  static Texture volume(std::string_view label, glm::ivec3 size);

  [[nodiscard]] Texture copy(std::string_view label) const;

  [[nodiscard]] unsigned name() const { return object_.name(); }
  [[nodiscard]] glm::ivec3 size() const { return size_; }

  void bind_sampler(int binding) const;
  /// For a shader to write.
  void bind_image(int binding) const;

  /// Every texel, four bytes each.
  void write(std::span<const std::byte> bytes);
  /// Waits for the shaders that write it.
  void read(std::span<std::byte> bytes) const;

 private:
  Texture(std::string_view label, unsigned target, glm::ivec3 size);

  Object object_;
  glm::ivec3 size_{0};
  bool is_volume_ = false;
};

}  // namespace glbeam::gl
