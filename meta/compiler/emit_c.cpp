// A library's header, in the dialects that C compilers, cffi's cdef and MATLAB's loadlibrary read.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "meta/compiler/emit.hpp"

namespace glbeam::meta {
namespace {

enum class Dialect { c, cffi, matlab };

std::string comment_lines(const std::vector<Token>& help, std::string_view indent = "") {
  std::string text;
  for (const Token& line : help) text += fmt::format("{}// {}\n", indent, line.text);
  return text;
}

class CWriter {
 public:
  CWriter(const Library& library, Dialect dialect)
      : library_(library), prefix_(library.prefix.text), dialect_(dialect) {}

  [[nodiscard]] std::string declarations() const {
    std::string text = "\n";
    for (const Constant& constant : library_.constants) {
      text += fmt::format("#define {}{} {}\n", prefix_, constant.name.text, constant.value.text);
    }
    for (const LibraryEnum& each : library_.enums)
      text += "\n" + comment_lines(each.help) + enumeration(each);
    for (const LibraryStruct& each : library_.structs)
      text += "\n" + comment_lines(each.help) + structure(each);
    for (const LibraryFunction& each : library_.functions) {
      if (!each.result.help.empty()) text += "\n" + comment_lines(each.result.help);
      text += function(each);
    }
    return text;
  }

 private:
  [[nodiscard]] std::string declarator(const LibraryField& field, std::string_view name_prefix = "") const {
    std::string type = field.type.text;
    if (library_numbers().contains(type)) {
      type = library_numbers().at(type).c;
    } else if (type != "void" && type != "char") {
      type = prefix_ + type;
    }
    std::string text = fmt::format("{}{} {}{}{}", field.constant ? "const " : "", type,
                                   field.pointer ? "*" : "", name_prefix, field.name.text);
    for (const Token& length : field.lengths) text += "[" + length.text + "]";
    return text;
  }

  [[nodiscard]] std::string enumeration(const LibraryEnum& declared) const {
    const std::string name = prefix_ + declared.listed.name.text;
    const std::vector<Token>& members = declared.listed.members;
    std::string text =
        dialect_ == Dialect::c ? "typedef " + upper_case(prefix_) + "_ENUM {\n" : "typedef enum {\n";
    const auto add = [&](const std::string& member, const std::string& numbered_as) {
      text += fmt::format("  {}_{} = {},\n", name, member,
                          std::ranges::find(members, numbered_as, &Token::text) - members.begin());
    };
    for (const Token& member : members) add(member.text, member.text);
    if (!declared.open) add("Count", "");
    for (const Constant& alias : declared.aliases) add(alias.name.text, alias.value.text);
    text.erase(text.size() - 2, 1);  // The last comma, which C89 does not allow.
    return text + "} " + name + ";\n";
  }

  [[nodiscard]] std::string structure(const LibraryStruct& declared) const {
    std::string members;
    std::string alternatives;
    for (const LibraryField& field : declared.fields) {
      const std::string indent = field.in_union ? "    " : "  ";
      (field.in_union ? alternatives : members) +=
          comment_lines(field.help, indent) + indent + declarator(field) + ";\n";
    }
    if (!alternatives.empty()) {
      members += dialect_ == Dialect::matlab
                     ? fmt::format("  uint8_t data[{}];\n", union_bytes(library_, declared))
                     : "  union {\n" + alternatives + "  };\n";
    }
    return fmt::format("typedef struct {{\n{}}} {}{};\n", members, prefix_, declared.name.text);
  }

  [[nodiscard]] std::string function(const LibraryFunction& declared) const {
    std::string arguments;
    for (const LibraryField& each : declared.arguments)
      arguments += (arguments.empty() ? "" : ", ") + declarator(each);
    std::string prefix = prefix_ + "_";
    prefix[0] = static_cast<char>(std::tolower(prefix[0]));
    return fmt::format("{}({});\n", declarator(declared.result, prefix),
                       arguments.empty() ? "void" : arguments);
  }

  const Library& library_;
  const std::string& prefix_;
  Dialect dialect_;
};

}  // namespace

void emit_c(const Module& module, Files& output) {
  const Library& library = module.library.value();
  const std::string head = banner(module) + "//\n" + comment_lines(library.help);
  const auto body = [&](Dialect dialect) { return CWriter(library, dialect).declarations(); };
  output[module.name + "_python_ffi.h"] = head + body(Dialect::cffi);
  output["matlab/" + module.name + "_matlab.h"] = head + "\n#include <stdint.h>\n" + body(Dialect::matlab);
  output[module.name + ".h"] =
      head + fmt::format(R"(
#ifndef {0}_H
#define {0}_H

#include <stdint.h>

#ifdef __cplusplus
// With a fixed type, an enum may hold any number, as it may in C.
#define {1}_ENUM enum : uint32_t
extern "C" {{
#else
#define {1}_ENUM enum
#endif
{2}
#ifdef __cplusplus
}}
#endif
#undef {1}_ENUM

#endif
)",
                         upper_case(module.name), upper_case(library.prefix.text), body(Dialect::c));
}

}  // namespace glbeam::meta
