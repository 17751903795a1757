#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "meta/compiler/syntax.hpp"

namespace glbeam::meta {
namespace {

using Kind = Token::Kind;

class Parser {
 public:
  explicit Parser(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

  void declarations(Module& module) {
    if (accept("library")) module.library = library();
    while (next().kind != Kind::end) {
      if (accept("const")) {
        module.constants.push_back(constant());
      } else if (accept("enum")) {
        module.enums.push_back(enumeration());
      } else if (accept("struct")) {
        module.structs.push_back(structure(false));
      } else if (accept("record")) {
        module.records.push_back(structure(true));
      } else if (accept("settings")) {
        module.groups.push_back(settings());
      } else if (accept("shader")) {
        module.shaders.push_back(shader());
      } else if (accept("stage")) {
        module.stages.push_back(stage());
      } else {
        fail("const, enum, struct, record, settings, shader or stage");
      }
    }
  }

 private:
  [[nodiscard]] const Token& next() const { return tokens_[position_]; }

  [[noreturn]] void fail(std::string_view expected) const {
    const std::string found = next().kind == Kind::end ? "the end of the file" : "'" + next().text + "'";
    throw Error(next(), fmt::format("expected {}, found {}", expected, found));
  }

  bool accept(std::string_view text) {
    const bool found = next().kind != Kind::text && next().text == text;
    if (found) ++position_;
    return found;
  }

  void expect(std::string_view text) {
    if (!accept(text)) fail(fmt::format("'{}'", text));
  }

  Token take(Kind kind, std::string_view expected) {
    if (next().kind != kind) fail(expected);
    return tokens_[position_++];
  }

  Token name() { return take(Kind::name, "a name"); }

  Token integer() {
    if (next().text.find_first_of(".eE") != std::string::npos) fail("a whole number");
    return take(Kind::number, "a whole number");
  }

  Token value() {
    if (next().kind == Kind::name || next().kind == Kind::text) return tokens_[position_++];
    const bool negative = accept("-");
    Token number = take(Kind::number, "a value");
    if (negative) number.text.insert(0, "-");
    return number;
  }

  Field field() {
    Field result{.name = name()};
    expect(":");
    result.type = name();
    return result;
  }

  void expression(Expression& out, int depth) {
    if (depth > max_nesting) throw Error(next(), fmt::format("brackets nest more than {} deep", max_nesting));
    const auto keep = [&](std::string_view text) {
      const bool found = accept(text);
      if (found) out.push_back(tokens_[position_ - 1]);
      return found;
    };
    do {
      if (keep("(")) {
        expression(out, depth + 1);
        if (!keep(")")) fail("')'");
      } else {
        out.push_back(next().kind == Kind::name ? name() : integer());
      }
    } while (keep("+") || keep("-") || keep("*") || keep("/"));
  }

  Constant constant() {
    Constant result{.name = name()};
    expect("=");
    result.value = integer();
    expect(";");
    return result;
  }

  Enum enumeration() {
    Enum result{.name = name()};
    expect("{");
    do {
      result.members.push_back(name());
    } while (accept(","));
    expect("}");
    return result;
  }

  Struct structure(bool with_defaults) {
    Struct result{.name = name()};
    expect("{");
    do {
      result.fields.push_back(field());
      if (with_defaults) {
        expect("=");
        result.fields.back().value = integer();
      }
      expect(";");
    } while (!accept("}"));
    return result;
  }

  Setting setting() {
    const Field head = field();
    Setting result{.name = head.name, .type = head.type};
    while (!accept(";")) {
      const Token attribute = take(Kind::name, "an attribute or ';'");
      const auto [entry, is_new] = result.attributes.try_emplace(attribute.text);
      if (!is_new) throw Error(attribute, fmt::format("'{}' is given twice", attribute.text));
      expect("(");
      do {
        entry->second.push_back(value());
      } while (accept(","));
      expect(")");
    }
    return result;
  }

  SettingsGroup settings() {
    SettingsGroup result{.name = name()};
    if (next().text != "{") result.title = take(Kind::text, "a title in quotes");
    expect("{");
    do {
      result.settings.push_back(setting());
    } while (!accept("}"));
    return result;
  }

  Stage stage() {
    Stage result{.name = name(), .file = take(Kind::text, "a file name in quotes")};
    expect("on");
    result.place = name();
    if (accept("reach")) result.reach = integer();
    expect("{");
    while (!accept("}")) {
      if (accept("output")) {
        result.outputs.push_back(field());
        expect(";");
      } else {
        result.settings.push_back(setting());
      }
    }
    return result;
  }

  Binding binding() {
    Binding result{.kind = name(), .name = name()};
    expect(":");
    if (result.kind.text != "sampler") result.access = name();
    if (result.kind.text != "buffer" || next().kind == Kind::name) result.type = name();
    if (result.kind.text == "image") result.format = name();
    return result;
  }

  void shader_member(Shader& shader) {
    if (accept("bake")) {
      shader.baked.push_back(field());
    } else if (accept("uniform")) {
      shader.uniforms.push_back(field());
    } else if (next().text == "buffer" || next().text == "image" || next().text == "sampler") {
      shader.bindings.push_back(binding());
    } else if (accept("shared")) {
      const Field head = field();
      shader.shared.push_back({head.name, head.type});
      expect("[");
      expression(shader.shared.back().length, 0);
      expect("]");
    } else if (accept("extension")) {
      shader.extensions.push_back({name()});
      expect("if");
      shader.extensions.back().condition = name();
    } else if (shader.workgroup.empty() && accept("workgroup")) {
      for (const char* before : {"(", ",", ","}) {
        expect(before);
        expression(shader.workgroup.emplace_back(), 0);
      }
      expect(")");
    } else {
      fail("bake, uniform, buffer, image, sampler, shared, extension or one workgroup");
    }
    expect(";");
  }

  Shader shader() {
    Shader result{.name = name(), .file = take(Kind::text, "a file name in quotes")};
    expect("{");
    while (!accept("}")) shader_member(result);
    if (result.workgroup.empty()) throw Error(result.name, "the shader has no workgroup");
    return result;
  }

  std::vector<Token> help() {
    std::vector<Token> lines;
    while (next().kind == Kind::text) lines.push_back(tokens_[position_++]);
    return lines;
  }

  std::optional<Token> matlab_name() { return accept("matlab") ? std::optional(name()) : std::nullopt; }

  LibraryField library_type(Token of) {
    expect(":");
    LibraryField result{.name = std::move(of)};
    result.constant = accept("const");
    result.type = name();
    result.pointer = accept("*");
    while (accept("[")) {
      result.lengths.push_back(integer());
      expect("]");
    }
    result.help = help();
    return result;
  }

  LibraryEnum library_enum() {
    LibraryEnum result{.listed = {name()}, .open = accept("open"), .matlab = matlab_name(), .help = help()};
    expect("{");
    do {
      const Token member = next().kind == Kind::text ? value() : name();
      if (accept("=")) {
        result.aliases.push_back({member, name()});
      } else {
        result.listed.members.push_back(member);
      }
    } while (accept(","));
    expect("}");
    return result;
  }

  LibraryStruct library_struct(const Library& library) {
    LibraryStruct result{.name = name()};
    if (accept("extends")) {
      const auto base = std::ranges::find(library.structs, next().text,
                                          [](const LibraryStruct& each) { return each.name.text; });
      if (base == library.structs.end()) fail("an earlier struct");
      result.fields = base->fields;
      ++position_;
    }
    result.matlab = matlab_name();
    result.help = help();
    expect("{");
    bool in_union = false;
    do {
      if (!in_union && accept("union")) {
        in_union = true;
        expect("{");
      }
      result.fields.push_back(library_type(name()));
      result.fields.back().in_union = in_union;
      expect(";");
    } while (!accept("}"));
    if (in_union) expect("}");
    return result;
  }

  LibraryFunction library_function() {
    LibraryFunction result;
    const Token function = name();
    expect("(");
    while (!accept(")")) {
      if (!result.arguments.empty()) expect(",");
      result.arguments.push_back(library_type(name()));
    }
    result.result = library_type(function);
    expect(";");
    return result;
  }

  Library library() {
    Library result{.prefix = name()};
    expect("matlab");
    result.matlab_prefix = name();
    result.help = help();
    expect(";");
    while (next().kind != Kind::end) {
      if (accept("const")) {
        result.constants.push_back(constant());
      } else if (accept("enum")) {
        result.enums.push_back(library_enum());
      } else if (accept("struct")) {
        result.structs.push_back(library_struct(result));
      } else if (accept("function")) {
        result.functions.push_back(library_function());
      } else {
        fail("const, enum, struct or function");
      }
    }
    return result;
  }

  std::vector<Token> tokens_;
  std::size_t position_ = 0;
};

}  // namespace

Module parse(const std::string& file, std::string_view text) {
  Module module{.name = std::filesystem::path(file).stem().string()};
  Parser(tokenize(file, text)).declarations(module);
  return module;
}

}  // namespace glbeam::meta
