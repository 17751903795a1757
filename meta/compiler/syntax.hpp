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
  Token title;  ///< None if it adds to the group of that name in another file.
  std::vector<Setting> settings;
};

/// A user's stage. glbeam reads these as it runs, and generates nothing from them.
struct Stage {
  Token name;
  Token file;
  Token place;
  std::optional<Token> reach;
  std::vector<Setting> settings;
  std::vector<Field> outputs;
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

/// A struct's member, a function's argument or its result.
struct LibraryField {
  Token name;
  Token type;
  std::vector<Token> lengths;  ///< Of an array, outermost first.
  bool constant = false;
  bool pointer = false;
  bool in_union = false;  ///< A struct has at most one union, at its end.
  std::vector<Token> help;
};

struct LibraryEnum {
  Enum listed;
  std::vector<Constant> aliases;
  bool open = false;  ///< It may grow, so it has no count.
  std::optional<Token> matlab;
  std::vector<Token> help;
};

struct LibraryStruct {
  Token name;
  std::vector<LibraryField> fields;
  std::optional<Token> matlab;
  std::vector<Token> help;
};

struct LibraryFunction {
  LibraryField result;  ///< With the function's name and help.
  std::vector<LibraryField> arguments;
};

/// The interface of a C library. Its names are its own, and get `prefix` in front.
struct Library {
  Token prefix;
  Token matlab_prefix;
  std::vector<Token> help;
  std::vector<Constant> constants;
  std::vector<LibraryEnum> enums;
  std::vector<LibraryStruct> structs;
  std::vector<LibraryFunction> functions;
};

struct Module {
  std::string name;  ///< The file's, without folder and extension.
  std::vector<Constant> constants;
  std::vector<Enum> enums;
  std::vector<Struct> structs;
  std::vector<Struct> records;
  std::vector<SettingsGroup> groups;
  std::vector<Shader> shaders;
  std::vector<Stage> stages;
  std::optional<Library> library;  ///< A file that has one has nothing else.
};

inline constexpr int max_nesting = 32;
inline constexpr int max_reach = 1024;

/// Throws an Error at the first thing that does not fit the grammar.
Module parse(const std::string& file, std::string_view text);

}  // namespace glbeam::meta
