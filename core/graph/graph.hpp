// What a stage plans: named buffers, and steps over them. Planning needs no context.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "meta/schema.hpp"

namespace glbeam {

struct BufferRange {
  std::string buffer;
  std::size_t offset = 0;
  std::optional<std::size_t> bytes;  ///< To the end, if not given.

  [[nodiscard]] BufferRange part(std::size_t from, std::size_t count) const {
    return {buffer, offset + from, count};
  }
  bool operator==(const BufferRange&) const = default;
};

struct Binding {
  int point = 0;
  BufferRange range;
  bool operator==(const Binding&) const = default;
};

/// For a shader that reads a buffer through a pointer.
struct AddressOf {
  std::string buffer;
  bool operator==(const AddressOf&) const = default;
};

using Uniform = std::variant<int, unsigned, float, glm::vec2, glm::vec3, glm::vec4, glm::ivec2, glm::ivec3,
                             glm::ivec4, glm::uvec2, AddressOf>;

/// One dispatch.
struct Pass {
  /// From a generated shader type.
  template <class Shader>
  static Pass of(std::string name, const Shader& shader, const typename Shader::Uniforms& uniforms,
                 glm::ivec3 groups, std::vector<Binding> buffers, double cost = 0) {
    Pass pass{std::move(name), shader.variant(), std::move(buffers), {}, groups, cost};
    uniforms.visit([&](const char* key, const auto& value) { pass.uniforms.emplace_back(key, value); });
    return pass;
  }

  std::string name;  ///< Passes are timed by it; those without one are not.
  ShaderVariant shader;
  std::vector<Binding> buffers;
  std::vector<std::pair<std::string, Uniform>> uniforms;  ///< Of two with one name, the later counts.
  glm::ivec3 groups{1};
  double cost = 0;                 ///< As so many delay-and-sum terms.
  bool overlaps_previous = false;  ///< It needs nothing of the pass before, so no barrier parts them.
  bool operator==(const Pass&) const = default;
};

struct Copy {
  BufferRange from;
  BufferRange to;
  bool operator==(const Copy&) const = default;
};

struct Clear {
  BufferRange range;
  bool operator==(const Clear&) const = default;
};

using Step = std::variant<Pass, Copy, Clear>;
using Steps = std::vector<Step>;

struct BufferSpec {
  std::string name;
  std::size_t bytes = 0;
  std::vector<std::byte> contents;  ///< Of a table.
  bool read_by_host = false;        ///< It stays mapped.
  bool operator==(const BufferSpec&) const = default;
};

struct Graph {
  /// Declares the buffer, with at least that size.
  BufferRange reserve(const std::string& name, std::size_t bytes);

  /// Adds to a table, and gives the index of the first new element.
  template <class Element>
  int append(const std::string& name, const std::vector<Element>& elements) {
    return static_cast<int>(append_bytes(name, std::as_bytes(std::span(elements))) / sizeof(Element));
  }

  /// 0 if there is no such buffer.
  [[nodiscard]] std::size_t bytes_of(std::string_view name) const;
  [[nodiscard]] std::size_t bytes() const;
  /// The first pass of each name, in order.
  [[nodiscard]] std::vector<Pass> distinct_passes() const;

  std::size_t append_bytes(const std::string& name, std::span<const std::byte> bytes);

  std::vector<BufferSpec> buffers;
  Steps steps;
};

}  // namespace glbeam
