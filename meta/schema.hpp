// The types that generated code is written in terms of.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "meta/medium.hpp"

namespace glbeam {

/// Evenly spaced positions with both ends included.
struct Axis {
  double first = 0;
  double last = 0;
  int count = 1;
  bool operator==(const Axis&) const = default;
};

/// A half-open range of indices; no `end` means "to the last".
struct Span {
  std::size_t begin = 0;
  std::optional<std::size_t> end;
  bool operator==(const Span&) const = default;
};

/// What flags, TOML keys and widgets need to know of a setting. Users read and type a value in `unit`, as
/// the bounds are given; lengths, times and frequencies are stored in SI units.
struct SettingInfo {
  std::string_view name;
  std::string_view help;
  std::string_view unit;
  double unit_in_si = 1;
  double min = 0;
  double max = 0;
  double slider_min = 0;
  double slider_max = 0;
};

/// A compute shader with its baked values filled in: all that is needed to compile it.
struct ShaderVariant {
  struct Baked {
    std::string_view name;
    int value = 0;
    std::string_view label;  ///< The member's name, for an enum.
    bool operator==(const Baked&) const = default;
  };
  /// Lines of GLSL that errors are to place in `file`, from `line` on.
  struct Code {
    std::string file;
    int line = 1;
    std::string text;
    bool operator==(const Code&) const = default;
  };
  std::string_view file;    ///< Within shaders/.
  std::string_view header;  ///< Within generated/.
  std::vector<Baked> baked;
  glm::ivec3 workgroup{1};
  std::size_t shared_bytes = 0;
  std::vector<Code> appended;  ///< A user's stage.
  bool operator==(const ShaderVariant&) const = default;
};

/// The name of a member of a generated enum, as users type it.
template <class Enum>
constexpr std::string_view name_of(Enum value) {
  return enum_names(value).at(static_cast<std::size_t>(value));
}

}  // namespace glbeam
