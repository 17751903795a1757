#include "meta/compiler/emit.hpp"

namespace glbeam::meta {
namespace {

// Moves the settings of each group without a title to the end of the one with that name and a title.
void merge_groups(std::vector<Module>& modules) {
  const auto is_addition = [](const SettingsGroup& group) { return group.title.kind != Token::Kind::text; };
  std::map<std::string, SettingsGroup*> titled;
  for (Module& module : modules) {
    for (SettingsGroup& group : module.groups) {
      if (!is_addition(group)) titled[group.name.text] = &group;
    }
  }
  for (const Module& module : modules) {
    for (const SettingsGroup& group : module.groups) {
      if (!is_addition(group)) continue;
      if (!titled.contains(group.name.text)) throw Error(group.name, "no file gives this group a title");
      std::vector<Setting>& settings = titled.at(group.name.text)->settings;
      settings.insert(settings.end(), group.settings.begin(), group.settings.end());
    }
  }
  for (Module& module : modules) std::erase_if(module.groups, is_addition);
}

}  // namespace

std::string banner(const Module& module, std::string_view comment) {
  return std::string(comment) + " Generated from meta/" + module.name + ".meta. Do not edit.\n";
}

Files compile(const Files& sources) {
  std::vector<Module> modules;
  for (const auto& [file, text] : sources) modules.push_back(parse(file, text));
  merge_groups(modules);
  const Symbols symbols = check(modules);
  Files output;
  for (const Module& module : modules) {
    if (module.library) {
      emit_c(module, output);
      emit_matlab(module, output);
    } else {
      emit_cpp(module, symbols, output);
      emit_glsl(module, symbols, output);
    }
  }
  emit_matlab_settings(modules, output);
  return output;
}

}  // namespace glbeam::meta
