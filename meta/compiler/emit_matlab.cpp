// A library's enumerations and value classes for MATLAB, one file each.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "meta/compiler/emit.hpp"

namespace glbeam::meta {
namespace {

std::string camel_case(const std::string& name) {
  std::string camel;
  bool starts_word = true;
  for (const char letter : name) {
    if (letter != '_') camel += starts_word ? static_cast<char>(std::toupper(letter)) : letter;
    starts_word = letter == '_';
  }
  return camel;
}

std::string matlab_enumeration(const std::string& name, const LibraryEnum& declared) {
  const std::vector<Token>& members = declared.listed.members;
  std::string lines;
  const auto add = [&](const std::string& member, const std::string& numbered_as) {
    lines += fmt::format("    {}{} ({})\n", std::isdigit(member[0]) != 0 ? "m" : "", member,
                         std::ranges::find(members, numbered_as, &Token::text) - members.begin());
  };
  for (const Token& member : members) add(member.text, member.text);
  for (const Constant& alias : declared.aliases) add(alias.name.text, alias.value.text);
  return fmt::format("classdef {} < int32\n  enumeration\n{}  end\nend\n", name, lines);
}

std::string matlab_property(const Library& library, const LibraryField& field) {
  if (const LibraryStruct* nested = find_struct(library, field.type)) {
    if (!nested->matlab) throw Error(field.type, fmt::format("'{}' has no MATLAB class", field.type.text));
    return fmt::format("    {} = {}{}\n", field.name.text, library.matlab_prefix.text, nested->matlab->text);
  }
  int count = 1;
  for (const Token& length : field.lengths) count *= std::stoi(length.text);
  // As uint32, a member of an int32 enumeration is stored as its plain number.
  const auto number = library_numbers().find(field.type.text);
  return fmt::format("    {}(1,{}) {}\n", field.name.text, count,
                     number == library_numbers().end() ? "uint32" : number->second.matlab);
}

std::string matlab_class(const std::string& name, const std::string& properties, const std::string& signature,
                         const std::string& body) {
  return fmt::format(
      "classdef {}\n  properties\n{}  end\n  methods\n    function {}\n{}    end\n  end\nend\n", name,
      properties, signature, body);
}

// `struct` is overloaded because the built-in one leaves nested objects as they are.
std::string matlab_value_class(const std::string& name, const Library& library,
                               const LibraryStruct& declared) {
  std::string properties;
  std::string body;
  for (const LibraryField& field : declared.fields) {
    if (field.in_union) continue;
    properties += matlab_property(library, field);
    body += find_struct(library, field.type) != nullptr
                ? fmt::format("      fields.{0} = struct(obj.{0});\n", field.name.text)
                : fmt::format("      fields.{0} = obj.{0};\n", field.name.text);
  }
  if (const int bytes = union_bytes(library, declared); bytes > 0) {
    properties += fmt::format("    data(1,{}) uint8\n", bytes);
    body += "      fields.data = obj.data;\n";
  }
  return matlab_class(name, properties, "fields = struct(obj)", body);
}

std::string matlab_alternative(const std::string& name, const Library& library, const LibraryStruct& declared,
                               int bytes) {
  std::string properties;
  std::string body = fmt::format("      bytes = zeros(1, {}, 'uint8');\n", bytes);
  int offset = 0;
  for (const LibraryField& field : declared.fields) {
    properties += matlab_property(library, field);
    body += fmt::format("      bytes({}:{}) = typecast(obj.{}, 'uint8');\n", offset + 1, offset + 4,
                        field.name.text);
    offset += 4;
  }
  return matlab_class(name, properties, "bytes = toBytes(obj)", body);
}

}  // namespace

void emit_matlab(const Module& module, Files& output) {
  const Library& library = module.library.value();
  const std::string& prefix = library.matlab_prefix.text;
  const auto write = [&](const std::string& path, const std::string& text) {
    output["matlab/" + path + ".m"] = banner(module, "%") + text;
  };
  for (const LibraryEnum& declared : library.enums) {
    const std::string name = prefix + declared.matlab.value_or(declared.listed.name).text;
    write(name, matlab_enumeration(name, declared));
  }
  for (const LibraryStruct& declared : library.structs) {
    if (!declared.matlab) continue;
    write(prefix + declared.matlab->text,
          matlab_value_class(prefix + declared.matlab->text, library, declared));
    for (const LibraryField& field : declared.fields) {
      if (!field.in_union) continue;
      const std::string name = camel_case(field.name.text);
      write(fmt::format("+{}{}/{}", prefix, declared.name.text, name),
            matlab_alternative(name, library, *find_struct(library, field.type),
                               union_bytes(library, declared)));
    }
  }
}

}  // namespace glbeam::meta
