#include <fmt/core.h>

#include <set>

#include "meta/compiler/emit.hpp"

namespace glbeam::meta {
namespace {

std::string glsl_expression(const Expression& expression) {
  std::string text;
  for (const Token& token : expression) text += (text.empty() ? "" : " ") + upper_case(token.text);
  return text;
}

std::string glsl_binding(const Shader& shader, const Binding& binding) {
  const int point = binding_point(shader, binding);
  const std::string& name = binding.name.text;
  const std::string& type = binding.type.text;
  const std::string access =
      binding.access.text == "readwrite" ? "restrict" : binding.access.text + " restrict";
  if (binding.kind.text == "sampler")
    return fmt::format("layout(binding = {}) uniform {} {};\n", point, type, name);
  if (binding.kind.text == "image") {
    return fmt::format("layout(binding = {}, {}) uniform {} {} {};\n", point, binding.format.text, access,
                       type, name);
  }
  const std::string block =
      fmt::format("layout(std430, binding = {}) {} buffer {}_block", point, access, name);
  if (type.empty()) return fmt::format("#define {}_BUFFER {}\n", upper_case(name), block);
  return fmt::format("{} {{ {} {}[]; }};\n", block, type, name);
}

std::string shader_header(const Shader& shader, const Module& module, const Symbols& symbols) {
  std::string text = banner(module);
  for (const Extension& extension : shader.extensions) {
    text += fmt::format("#if {}\n#extension {} : require\n#endif\n", upper_case(extension.condition.text),
                        extension.name.text);
  }

  std::set<std::string> modules{module.name};
  const auto note = [&](const Token& name) {
    if (symbols.contains(name.text)) modules.insert(symbols.at(name.text).module);
  };
  for (const Field& field : shader.baked) note(field.type);
  for (const Binding& binding : shader.bindings) note(binding.type);
  for (const Expression& size : shader.workgroup) {
    for (const Token& token : size) note(token);
  }
  for (const SharedArray& array : shader.shared) {
    for (const Token& token : array.length) note(token);
  }
  for (const std::string& name : modules) text += fmt::format("#include \"generated/{}.glsl\"\n", name);

  text += fmt::format("layout(local_size_x = {}, local_size_y = {}, local_size_z = {}) in;\n",
                      glsl_expression(shader.workgroup[0]), glsl_expression(shader.workgroup[1]),
                      glsl_expression(shader.workgroup[2]));
  for (const Binding& binding : shader.bindings) text += glsl_binding(shader, binding);
  for (const Field& field : shader.uniforms)
    text += fmt::format("uniform {} {};\n", field.type.text, field.name.text);
  for (const SharedArray& array : shader.shared) {
    text += fmt::format("#if ({0}) > 0\nshared {1} {2}[{0}];\n#endif\n", glsl_expression(array.length),
                        array.type.text, array.name.text);
  }
  return text;
}

}  // namespace

void emit_glsl(const Module& module, const Symbols& symbols, Files& output) {
  std::string text;
  for (const Constant& constant : module.constants) {
    text += fmt::format("#define {} {}\n", upper_case(constant.name.text), constant.value.text);
  }
  for (const Enum& enumeration : module.enums) {
    int value = 0;
    for (const Token& member : enumeration.members) {
      text += fmt::format("#define {}_{} {}\n", enumeration.name.text, member.text, value++);
    }
  }
  for (const Struct& structure : module.structs) {
    text += fmt::format("struct {} {{\n", structure.name.text);
    for (const Field& field : structure.fields)
      text += fmt::format("  {} {};\n", field.type.text, field.name.text);
    text += "};\n";
  }
  if (!text.empty() || !module.shaders.empty()) output[module.name + ".glsl"] = banner(module) + text;
  for (const Shader& shader : module.shaders)
    output[header_name(shader)] = shader_header(shader, module, symbols);
}

}  // namespace glbeam::meta
