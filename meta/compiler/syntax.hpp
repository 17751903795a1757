// What a .meta file declares. Tokens are kept, so that later errors can point into the file.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "meta/compiler/lexer.hpp"

namespace glbeam::meta {

using Expression = std::vector<Token>;

struct Constant {
  Token name;
  Token value;
};

struct Enum {
  Token name;
  std::vector<Token> members;
};

struct Field {
  Token name;
  Token type;
  Token value;  ///< A record's default.
};

struct Struct {
  Token name;
  std::vector<Field> fields;
};

struct Setting {
  Token name;
  Token type;
  std::map<std::string, std::vector<Token>> attributes;
};

struct SettingsGroup {
  Token name;
  Token title;
  std::vector<Setting> settings;
};

struct Binding {
  Token kind;  ///< buffer, image or sampler
  Token name;
  Token access;
  Token type;
  Token format;
};

struct SharedArray {
  Token name;
  Token type;
  Expression length;
};

struct Extension {
  Token name;
  Token condition;
};

struct Shader {
  Token name;
  Token file;
  std::vector<Field> baked;
  std::vector<Field> uniforms;
  std::vector<Binding> bindings;
  std::vector<SharedArray> shared;
  std::vector<Extension> extensions;
  std::vector<Expression> workgroup;
};

struct Module {
  std::string name;  ///< The file's, without folder and extension.
  std::vector<Constant> constants;
  std::vector<Enum> enums;
  std::vector<Struct> structs;
  std::vector<Struct> records;
  std::vector<SettingsGroup> groups;
  std::vector<Shader> shaders;
};

inline constexpr int max_nesting = 32;

/// Throws an Error at the first thing that does not fit the grammar.
Module parse(const std::string& file, std::string_view text);

}  // namespace glbeam::meta
