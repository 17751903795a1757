// Puts a shader's text together. Needs no context.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "meta/schema.hpp"

namespace glbeam::gl {

/// File contents by their path within shaders/.
using ShaderFiles = std::map<std::string, std::string>;

ShaderFiles embedded_shader_files();

/// The embedded files, with those that `folder` holds in their place.
ShaderFiles read_shader_files(const std::filesystem::path& folder);

/// A line for each file in `folder` that takes the place of none and that none includes.
std::vector<std::string> unused_shader_hints(const std::filesystem::path& folder);

/// The version, the baked values, the generated header and the shader, with each `#include` expanded once.
class ShaderText {
 public:
  ShaderText(const ShaderVariant& variant, const ShaderFiles& files);

  [[nodiscard]] const std::string& text() const { return text_; }

  /// A driver's log with its line numbers turned into files and lines. Mesa drops the file of `#line`.
  [[nodiscard]] std::string locate(const std::string& log) const;

 private:
  struct Origin {
    std::string file;
    int line = 0;
  };

  void append(const std::string& file, std::string_view contents, const ShaderFiles& files);

  std::string text_;
  std::vector<Origin> origins_;
  std::vector<std::string> included_;
};

}  // namespace glbeam::gl
