#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/gl/object.hpp"
#include "core/gl/shader_text.hpp"

namespace glbeam::gl {

/// A linked compute program.
class Program {
 public:
  /// Throws a ShaderError.
  static Program compile(const ShaderText& text, std::string_view label);
  /// Nothing if the driver does not accept the bytes.
  static std::optional<Program> from_binary(std::string_view binary, std::string_view label);
  /// Empty if the driver gives none.
  [[nodiscard]] std::string binary() const;

  void use() const;
  /// A uniform that the compiler dropped is passed over.
  void set(const char* name, int value);
  void set(const char* name, unsigned value);
  void set(const char* name, float value);
  void set(const char* name, const glm::vec2& value);
  void set(const char* name, const glm::vec3& value);
  void set(const char* name, const glm::vec4& value);
  void set(const char* name, const glm::ivec2& value);
  void set(const char* name, const glm::ivec3& value);
  void set(const char* name, const glm::ivec4& value);
  void set(const char* name, const glm::uvec2& value);

 private:
  explicit Program(std::string_view label);
  [[nodiscard]] bool linked() const;
  int location(const char* name);

  Object object_;
  std::map<std::string, int, std::less<>> locations_;
};

void dispatch_groups(glm::ivec3 groups);

/// Makes what shaders wrote visible to everything issued after it.
void barrier();

}  // namespace glbeam::gl
