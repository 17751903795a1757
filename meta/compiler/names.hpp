// The built-in types, the names that the files declare, and how names are spelt in the output.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "meta/compiler/syntax.hpp"

namespace glbeam::meta {

struct ShaderType {
  std::string cpp;
  int alignment = 0;  ///< In std430, where it is also the stride of an array.
};

/// By their names in GLSL.
const std::map<std::string, ShaderType>& shader_types();

/// The C++ types of settings and of record fields, by their names in a .meta file.
const std::map<std::string, std::string>& setting_types();
const std::map<std::string, std::string>& record_types();

/// From a setting's unit to the factor that gives its stored value.
const std::map<std::string, std::string>& unit_factors();

struct LibraryNumber {
  std::string c;
  std::string matlab;
  int bytes = 0;
};

/// By their names in a .meta file.
const std::map<std::string, LibraryNumber>& library_numbers();

/// Null if the library has no such struct.
const LibraryStruct* find_struct(const Library& library, const Token& name);

/// The size of a struct's union; 0 if it has none.
int union_bytes(const Library& library, const LibraryStruct& structure);

struct Symbol {
  enum class Kind { constant, enumeration, structure, other };
  Kind kind = Kind::other;
  std::string module;
  const Enum* enumeration = nullptr;
};

using Symbols = std::map<std::string, Symbol>;

/// Throws an Error if a name is declared twice, is unknown or is used wrongly. The result points into
/// `modules`.
Symbols check(const std::vector<Module>& modules);

std::string upper_case(std::string name);

/// "DecodeLarge" gives "decode_large.header.glsl".
std::string header_name(const Shader& shader);

/// Bindings are numbered in order, apart for buffers, images and samplers.
int binding_point(const Shader& shader, const Binding& binding);

}  // namespace glbeam::meta
