#pragma once

#include <filesystem>

#include <optional>
#include <string>

#include "core/gl/program.hpp"
#include "core/gl/shader_text.hpp"
#include "meta/schema.hpp"

namespace glbeam::gl {

struct ProgramFolders {
  std::optional<std::filesystem::path> shaders;  ///< Read and watched in place of the embedded shaders.
  std::optional<std::filesystem::path> cache;    ///< Keeps compiled programs between runs.
};

/// Compiles, caches and reloads the programs of one context.
class Programs {
 public:
  explicit Programs(ProgramFolders folders = {});

  /// Compiles on first use, and throws a ShaderError if that fails. The result lasts until the next call.
  Program& get(const ShaderVariant& variant);

  /// Runs `groups` workgroups of a generated shader type, with whatever is bound. It sets no barrier.
  template <class Shader>
  void dispatch(const Shader& shader, const typename Shader::Uniforms& uniforms, glm::ivec3 groups) {
    use(shader, uniforms);
    dispatch_groups(groups);
  }

  /// Makes the program current and sets its uniforms, as an indirect dispatch needs.
  template <class Shader>
  void use(const Shader& shader, const typename Shader::Uniforms& uniforms) {
    Program& program = get(shader.variant());
    program.use();
    uniforms.visit([&](const char* name, const auto& value) { program.set(name, value); });
  }

  /// Looks for changed shader files, which is cheap, and recompiles what uses them. True if that changed
  /// anything. If one fails, all stay as they were and `reload_error` says why until the files are mended.
  bool reload();
  [[nodiscard]] const std::string& reload_error() const { return reload_error_; }

  /// How many programs were compiled or loaded so far.
  [[nodiscard]] std::size_t builds() const { return builds_; }

 private:
  struct Entry {
    ShaderVariant variant;
    std::string text;
    Program program;
    std::size_t last_use = 0;
  };

  Program build(const ShaderText& text, const ShaderVariant& variant);

  ProgramFolders folders_;
  ShaderFiles good_files_;
  ShaderFiles seen_files_;
  std::vector<Entry> entries_;
  std::string reload_error_;
  std::size_t uses_ = 0;
  std::size_t builds_ = 0;
};

}  // namespace glbeam::gl
