#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

namespace glbeam::gl {

/// Owns the name of a GL buffer, texture, program or query, and gives it a debug label.
class Object {
 public:
  enum class Kind { buffer, texture, program, query };

  Object() = default;
  Object(Kind kind, unsigned name, std::string_view label);
  Object(Object&& other) noexcept : kind_(other.kind_), name_(std::exchange(other.name_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(kind_, other.kind_);
    std::swap(name_, other.name_);
    return *this;
  }
  ~Object();

  [[nodiscard]] unsigned name() const { return name_; }

  /// How many exist in the process, for finding leaks.
  static std::size_t count();

 private:
  Kind kind_ = Kind::buffer;
  unsigned name_ = 0;
};

}  // namespace glbeam::gl
