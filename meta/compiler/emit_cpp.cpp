#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "meta/compiler/emit.hpp"

namespace glbeam::meta {
namespace {

class CppWriter {
 public:
  CppWriter(const Module& module, const Symbols& symbols) : module_(module), symbols_(symbols) {}

  std::string header() {
    for (const Constant& constant : module_.constants) {
      line("inline constexpr int {} = {};", constant.name.text, constant.value.text);
    }
    for (const Enum& enumeration : module_.enums) write_enum(enumeration);
    for (const Struct& structure : module_.structs) write_struct(structure);
    for (const Struct& record : module_.records) write_record(record);
    for (const SettingsGroup& group : module_.groups) write_settings(group);
    for (const Shader& shader : module_.shaders) write_shader(shader);

    std::string head = banner(module_) + "#pragma once\n\n";
    includes_.erase(module_.name);
    for (const std::string& name : includes_) head += fmt::format("#include \"generated/{}.hpp\"\n", name);
    return head + "#include \"meta/schema.hpp\"\n\nnamespace glbeam {\n" + body_ +
           "\n}  // namespace glbeam\n";
  }

 private:
  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    body_ += fmt::format(format, std::forward<Args>(args)...) + '\n';
  }

  const std::string& use(const Token& name) {
    if (symbols_.contains(name.text)) includes_.insert(symbols_.at(name.text).module);
    return name.text;
  }

  std::string expression(const Expression& tokens) {
    std::string text;
    for (const Token& token : tokens) {
      text += text.empty() ? "" : " ";
      text += token.kind == Token::Kind::name ? "int{" + use(token) + "}" : token.text;
    }
    return text;
  }

  void write_enum(const Enum& enumeration) {
    std::string members;
    std::string names;
    for (const Token& member : enumeration.members) {
      std::string typed = member.text;
      if (typed.ends_with('_')) typed.pop_back();  // As C++ needs after a keyword.
      std::replace(typed.begin(), typed.end(), '_', '-');
      members += (members.empty() ? "" : ", ") + member.text;
      names += (names.empty() ? "\"" : ", \"") + typed + '"';
    }
    line("\nenum class {} {{ {} }};", enumeration.name.text, members);
    line("constexpr std::array<std::string_view, {}> enum_names({}) {{ return {{{}}}; }}",
         enumeration.members.size(), enumeration.name.text, names);
  }

  void write_struct(const Struct& structure) {
    line("\nstruct {} {{", structure.name.text);
    for (const Field& field : structure.fields) {
      const ShaderType& type = shader_types().at(field.type.text);
      line("  alignas({}) {} {}{{}};", type.alignment, type.cpp, field.name.text);
    }
    line("  bool operator==(const {}&) const = default;\n}};", structure.name.text);
  }

  void write_record(const Struct& record) {
    line("\nstruct {} {{", record.name.text);
    for (const Field& field : record.fields) {
      line("  {} {} = {};", record_types().at(field.type.text), field.name.text, field.value.text);
    }
    line("  bool operator==(const {}&) const = default;\n}};", record.name.text);
  }

  static std::string attribute(const Setting& setting, const std::string& name, std::size_t index = 0,
                               const std::string& otherwise = "") {
    const auto found = setting.attributes.find(name);
    return found == setting.attributes.end() ? otherwise : found->second[index].text;
  }

  void write_setting(const Setting& setting) {
    const bool is_enum = !setting_types().contains(setting.type.text);
    const std::string type = is_enum ? use(setting.type) : setting_types().at(setting.type.text);
    std::string value = attribute(setting, "default");
    if (value.empty()) {
      // A list or a text can be empty.
      line("  {} {};", type.starts_with("std::") ? type : "std::optional<" + type + ">", setting.name.text);
      return;
    }
    if (is_enum) value = type + "::" + value;
    if (type == "double") value += fmt::format(" * {}", unit_factors().at(attribute(setting, "unit")));
    line("  {} {} = {};", type, setting.name.text, value);
  }

  void write_settings(const SettingsGroup& group) {
    line("\nstruct {} {{\n  static constexpr std::string_view heading = \"{}\";", group.name.text,
         group.title.text);
    for (const Setting& setting : group.settings) write_setting(setting);
    line("  bool operator==(const {}&) const = default;\n}};", group.name.text);
    line("template <class Group, class Visitor>\n  requires std::is_same_v<std::remove_const_t<Group>, {}>",
         group.name.text);
    line("void visit_fields(Group& group, Visitor&& visitor) {{");
    for (const Setting& setting : group.settings) {
      const std::string unit = attribute(setting, "unit");
      const std::string min = attribute(setting, "range", 0, "0");
      const std::string max = attribute(setting, "range", 1, "0");
      line(R"(  static constexpr SettingInfo {0}_info{{"{0}", "{1}", "{2}", {3}, {4}, {5}, {6}, {7}}};)",
           setting.name.text, attribute(setting, "help"), unit, unit_factors().at(unit), min, max,
           attribute(setting, "slider", 0, min), attribute(setting, "slider", 1, max));
      line("  visitor({0}_info, group.{0});", setting.name.text);
    }
    line("}}");
  }

  void write_uniforms(const Shader& shader) {
    line("  struct Uniforms {{");
    for (const Field& field : shader.uniforms) {
      line("    {} {}{{}};", shader_types().at(field.type.text).cpp, field.name.text);
    }
    line("    template <class Visitor>\n    void visit([[maybe_unused]] Visitor&& visitor) const {{");
    for (const Field& field : shader.uniforms) line("      visitor(\"{0}\", {0});", field.name.text);
    line("    }}\n  }};");
  }

  void write_variant(const Shader& shader) {
    line("  [[nodiscard]] ShaderVariant variant() const {{");
    line("    return {{\"{}\",\n            \"{}\",\n            {{", shader.file.text, header_name(shader));
    for (const Field& field : shader.baked) {
      const std::string label =
          symbols_.contains(field.type.text) ? "name_of(" + field.name.text + ")" : "\"\"";
      line("                {{\"{}\", static_cast<int>({}), {}}},", upper_case(field.name.text),
           field.name.text, label);
    }
    std::string bytes = "std::size_t{0}";
    for (const SharedArray& array : shader.shared) {
      bytes += fmt::format(" + std::size_t{{{}}} * ({})", shader_types().at(array.type.text).alignment,
                           expression(array.length));
    }
    line("            }},\n            {{{}, {}, {}}},\n            {}}};\n  }}",
         expression(shader.workgroup[0]), expression(shader.workgroup[1]), expression(shader.workgroup[2]),
         bytes);
  }

  void write_shader(const Shader& shader) {
    line("\nstruct {}Shader {{", shader.name.text);
    for (const Field& field : shader.baked) line("  {} {}{{}};", use(field.type), field.name.text);
    for (const Binding& binding : shader.bindings) {
      line("  static constexpr int {}_binding = {};", binding.name.text, binding_point(shader, binding));
    }
    write_uniforms(shader);
    write_variant(shader);
    line("}};");
  }

  const Module& module_;
  const Symbols& symbols_;
  std::set<std::string> includes_;
  std::string body_;
};

}  // namespace

void emit_cpp(const Module& module, const Symbols& symbols, Files& output) {
  output[module.name + ".hpp"] = CppWriter(module, symbols).header();
}

}  // namespace glbeam::meta
