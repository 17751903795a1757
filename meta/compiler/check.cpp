#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>

#include "meta/compiler/names.hpp"

namespace glbeam::meta {
namespace {

void require(bool holds, const Token& where, std::string_view otherwise) {
  if (!holds) throw Error(where, fmt::format("'{}' {}", where.text, otherwise));
}

bool declared_as(const Symbols& symbols, const Token& name, Symbol::Kind kind) {
  const auto found = symbols.find(name.text);
  return found != symbols.end() && found->second.kind == kind;
}

class Scope {
 public:
  void add(const Token& name) { require(names_.insert(name.text).second, name, "is declared twice"); }

 private:
  std::set<std::string> names_;
};

template <class Types>
void check_fields(const std::vector<Field>& fields, const Types& types, Scope& scope) {
  for (const Field& field : fields) {
    scope.add(field.name);
    require(types.contains(field.type.text), field.type, "is not a type that can be used here");
  }
}

double number_in(const Token& token) {
  require(token.kind == Token::Kind::number, token, "is not a number");
  return std::strtod(token.text.c_str(), nullptr);
}

void check_default(const Setting& setting, const Token& value, const Symbols& symbols) {
  if (declared_as(symbols, setting.type, Symbol::Kind::enumeration)) {
    const auto& members = symbols.at(setting.type.text).enumeration->members;
    require(std::any_of(members.begin(), members.end(), [&](const Token& m) { return m.text == value.text; }),
            value, "is not a member of " + setting.type.text);
  } else if (setting.type.text == "bool") {
    require(value.text == "true" || value.text == "false", value, "is not true or false");
  } else {
    require(setting.attributes.contains("range"), setting.type, "takes no default");
    const auto& range = setting.attributes.at("range");
    require(number_in(value) >= number_in(range[0]) && number_in(value) <= number_in(range[1]), value,
            "is outside the range");
  }
}

void check_setting(const Setting& setting, const Symbols& symbols) {
  require(setting_types().contains(setting.type.text) ||
              declared_as(symbols, setting.type, Symbol::Kind::enumeration),
          setting.type, "is not a type of setting");
  for (const auto& [name, values] : setting.attributes) {
    const bool is_pair = name == "range" || name == "slider";
    if (!is_pair && name != "help" && name != "unit" && name != "default") {
      throw Error(values[0], fmt::format("'{}' is not an attribute", name));
    }
    if (values.size() != (is_pair ? 2U : 1U)) {
      throw Error(values[0], fmt::format("'{}' takes {}", name, is_pair ? "two values" : "one value"));
    }
    if (name == "unit") require(unit_factors().contains(values[0].text), values[0], "is not a known unit");
    if (is_pair)
      require(number_in(values[0]) < number_in(values[1]), values[1], "is not above the lower bound");
  }
  require(setting.attributes.contains("help"), setting.name, "has no help");
  const bool is_number = setting.type.text == "real" || setting.type.text == "int";
  require(!is_number || setting.attributes.contains("range"), setting.name, "has no range");
  if (setting.attributes.contains("default"))
    check_default(setting, setting.attributes.at("default")[0], symbols);
}

void check_shader(const Shader& shader, const Symbols& symbols) {
  Scope scope;
  std::set<std::string> numbers;
  for (const Field& field : shader.baked) {
    scope.add(field.name);
    const bool is_number = field.type.text == "int" || field.type.text == "bool";
    require(is_number || declared_as(symbols, field.type, Symbol::Kind::enumeration), field.type,
            "is not int, bool or an enum");
    if (is_number) numbers.insert(field.name.text);
  }
  check_fields(shader.uniforms, shader_types(), scope);

  const auto check_expression = [&](const Expression& expression) {
    for (const Token& token : expression) {
      require(token.kind != Token::Kind::name || numbers.contains(token.text) ||
                  declared_as(symbols, token, Symbol::Kind::constant),
              token, "is not a baked number or a constant");
    }
  };
  for (const Expression& size : shader.workgroup) check_expression(size);
  for (const Extension& extension : shader.extensions) {
    require(numbers.contains(extension.condition.text), extension.condition, "is not a baked number");
  }
  for (const SharedArray& array : shader.shared) {
    scope.add(array.name);
    require(shader_types().contains(array.type.text), array.type, "is not a built-in type");
    check_expression(array.length);
  }
  int buffers = 0;
  for (const Binding& binding : shader.bindings) {
    scope.add(binding.name);
    if (binding.kind.text == "buffer") ++buffers;
    require(buffers <= 16, binding.name, "is more than the 16 buffers that most drivers allow a shader");
    const std::set<std::string> accesses{"", "readonly", "writeonly", "readwrite", "coherent"};
    require(accesses.contains(binding.access.text), binding.access,
            "is not readonly, writeonly, readwrite or coherent");
    require(binding.kind.text != "buffer" || binding.type.text.empty() ||
                shader_types().contains(binding.type.text) ||
                declared_as(symbols, binding.type, Symbol::Kind::structure),
            binding.type, "is not a built-in type or a struct");
  }
}

void check_stage(const Stage& stage, const Symbols& symbols) {
  const std::string& place = stage.place.text;
  require(place == "traces" || place == "channels" || place == "image" || place == "ensemble", stage.place,
          "is not traces, channels, image or ensemble");
  if (stage.reach) {
    require(place == "image" || place == "channels", *stage.reach,
            "is a reach, which only a stage on the image or the channels has");
    require(number_in(*stage.reach) <= max_reach, *stage.reach, fmt::format("is more than {}", max_reach));
  }
  Scope scope;
  for (const Setting& setting : stage.settings) {
    scope.add(setting.name);
    check_setting(setting, symbols);
    const std::string& type = setting.type.text;
    require(type == "real" || type == "int" || type == "bool" ||
                declared_as(symbols, setting.type, Symbol::Kind::enumeration),
            setting.type, "is not real, int, bool or an enum");
    require(setting.attributes.contains("default"), setting.name, "has no default");
    for (const char* attribute : {"default", "range"}) {
      if (type != "int") break;
      for (const Token& value : setting.attributes.at(attribute)) {
        require(std::abs(number_in(value)) <= 1e9 && number_in(value) == std::round(number_in(value)), value,
                "is not a whole number of up to nine digits");
      }
    }
    require(type == "real" || !setting.attributes.contains("unit"), setting.name,
            "has a unit, but is not real");
  }
  require(!stage.outputs.empty(), stage.name, "has no output");
  for (const Field& output : stage.outputs) {
    scope.add(output.name);
    require(output.type.text == "complex" || (output.type.text == "real" && place != "traces"), output.type,
            place == "traces" ? "is not complex, as a trace must be" : "is not complex or real");
  }
}

// MATLAB fills a union byte by byte, so its alternatives must have no padding.
void check_alternative(const Library& library, const LibraryField& field) {
  const auto is_word = [](const LibraryField& member) {
    const auto number = library_numbers().find(member.type.text);
    return number != library_numbers().end() && number->second.bytes == 4 && member.lengths.empty();
  };
  const LibraryStruct* alternative = find_struct(library, field.type);
  require(alternative != nullptr && std::ranges::all_of(alternative->fields, is_word), field.type,
          "is not a struct of 4-byte numbers");
}

void check_library(const Library& library) {
  Scope names;
  std::set<std::string> types;
  for (const auto& number : library_numbers()) types.insert(number.first);
  for (const Constant& constant : library.constants) names.add(constant.name);
  for (const LibraryEnum& enumeration : library.enums) {
    names.add(enumeration.listed.name);
    types.insert(enumeration.listed.name.text);
    Scope members;
    for (const Token& member : enumeration.listed.members) members.add(member);
    for (const Constant& alias : enumeration.aliases) {
      members.add(alias.name);
      require(std::ranges::count(enumeration.listed.members, alias.value.text, &Token::text) == 1,
              alias.value, "is not a member of " + enumeration.listed.name.text);
    }
  }
  const auto check_members = [&](const std::vector<LibraryField>& fields) {
    Scope scope;
    for (const LibraryField& field : fields) {
      scope.add(field.name);
      require(types.contains(field.type.text), field.type, "is not a type that can be used here");
      if (field.in_union) check_alternative(library, field);
    }
  };
  for (const LibraryStruct& structure : library.structs) {
    names.add(structure.name);
    check_members(structure.fields);
    types.insert(structure.name.text);
  }
  types.insert({"void", "char"});
  for (const LibraryFunction& function : library.functions) {
    names.add(function.result.name);
    check_members({function.result});
    check_members(function.arguments);
  }
}

void declare_all(const Module& module, Symbols& symbols) {
  const auto declare = [&](const Token& name, Symbol::Kind kind, const Enum* enumeration = nullptr) {
    require(symbols.try_emplace(name.text, Symbol{kind, module.name, enumeration}).second, name,
            "is declared twice");
  };
  for (const Constant& constant : module.constants) declare(constant.name, Symbol::Kind::constant);
  for (const Enum& enumeration : module.enums)
    declare(enumeration.name, Symbol::Kind::enumeration, &enumeration);
  for (const Struct& structure : module.structs) declare(structure.name, Symbol::Kind::structure);
  for (const Struct& record : module.records) declare(record.name, Symbol::Kind::other);
  for (const SettingsGroup& group : module.groups) declare(group.name, Symbol::Kind::other);
  for (const Shader& shader : module.shaders) {
    Token type = shader.name;
    type.text += "Shader";
    declare(type, Symbol::Kind::other);
  }
}

}  // namespace

Symbols check(const std::vector<Module>& modules) {
  Symbols symbols;
  for (const Module& module : modules) declare_all(module, symbols);

  Scope flags;  // Every setting becomes a flag, whatever its group.
  for (const Module& module : modules) {
    for (const Enum& enumeration : module.enums) {
      Scope scope;
      for (const Token& member : enumeration.members) scope.add(member);
    }
    for (const Struct& structure : module.structs) {
      Scope scope;
      check_fields(structure.fields, shader_types(), scope);
    }
    for (const Struct& record : module.records) {
      Scope scope;
      check_fields(record.fields, record_types(), scope);
    }
    for (const SettingsGroup& group : module.groups) {
      for (const Setting& setting : group.settings) {
        flags.add(setting.name);
        check_setting(setting, symbols);
      }
    }
    for (const Shader& shader : module.shaders) check_shader(shader, symbols);
    for (const Stage& stage : module.stages) check_stage(stage, symbols);
    if (module.library) check_library(*module.library);
  }
  return symbols;
}

}  // namespace glbeam::meta
