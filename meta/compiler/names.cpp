#include "meta/compiler/names.hpp"

#include <algorithm>
#include <cctype>

namespace glbeam::meta {

const std::map<std::string, ShaderType>& shader_types() {
  static const std::map<std::string, ShaderType> types{
      {"int", {"int", 4}},          {"uint", {"unsigned", 4}},     {"float", {"float", 4}},
      {"vec2", {"glm::vec2", 8}},   {"vec3", {"glm::vec3", 16}},   {"vec4", {"glm::vec4", 16}},
      {"ivec2", {"glm::ivec2", 8}}, {"ivec3", {"glm::ivec3", 16}}, {"ivec4", {"glm::ivec4", 16}},
      {"uvec2", {"glm::uvec2", 8}}, {"uvec4", {"glm::uvec4", 16}}};
  return types;
}

const std::map<std::string, std::string>& unit_factors() {
  static const std::map<std::string, std::string> factors{
      {"", "1"},   {"mm", "1e-3"}, {"mm/s", "1e-3"}, {"m/s", "1"}, {"us", "1e-6"}, {"ns", "1e-9"},
      {"Hz", "1"}, {"MHz", "1e6"}, {"deg", "1"},     {"dB", "1"},  {"dB/cm", "1"}};
  return factors;
}

const std::map<std::string, std::string>& setting_types() {
  static const std::map<std::string, std::string> types{{"real", "double"},
                                                        {"int", "int"},
                                                        {"bool", "bool"},
                                                        {"axis", "Axis"},
                                                        {"span", "Span"},
                                                        {"medium", "Medium"},
                                                        {"path", "WavePath"},
                                                        {"text", "std::string"},
                                                        {"list", "std::vector<int>"},
                                                        {"reals", "std::vector<double>"}};
  return types;
}

const std::map<std::string, std::string>& record_types() {
  static const std::map<std::string, std::string> types{
      {"int", "int"}, {"bool", "bool"}, {"size", "std::size_t"}};
  return types;
}

const std::map<std::string, LibraryNumber>& library_numbers() {
  static const std::map<std::string, LibraryNumber> numbers{
      {"u8", {"uint8_t", "uint8", 1}},    {"i16", {"int16_t", "int16", 2}},
      {"i32", {"int32_t", "int32", 4}},   {"u32", {"uint32_t", "uint32", 4}},
      {"u64", {"uint64_t", "uint64", 8}}, {"f32", {"float", "single", 4}}};
  return numbers;
}

const LibraryStruct* find_struct(const Library& library, const Token& name) {
  const auto found =
      std::ranges::find(library.structs, name.text, [](const LibraryStruct& each) { return each.name.text; });
  return found == library.structs.end() ? nullptr : &*found;
}

int union_bytes(const Library& library, const LibraryStruct& structure) {
  std::size_t words = 0;
  for (const LibraryField& field : structure.fields) {
    if (field.in_union) words = std::max(words, find_struct(library, field.type)->fields.size());
  }
  return 4 * static_cast<int>(words);
}

std::string upper_case(std::string name) {
  for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
  return name;
}

std::string header_name(const Shader& shader) {
  std::string name;
  for (const char letter : shader.name.text) {
    if (std::isupper(letter) != 0 && !name.empty()) name += '_';
    name += static_cast<char>(std::tolower(letter));
  }
  return name + ".header.glsl";
}

int binding_point(const Shader& shader, const Binding& binding) {
  return static_cast<int>(std::count_if(shader.bindings.data(), &binding, [&](const Binding& other) {
    return other.kind.text == binding.kind.text;
  }));
}

}  // namespace glbeam::meta
