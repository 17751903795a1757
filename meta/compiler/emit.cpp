#include "meta/compiler/emit.hpp"

namespace glbeam::meta {

std::string banner(const Module& module) {
  return "// Generated from meta/" + module.name + ".meta. Do not edit.\n";
}

Files compile(const Files& sources) {
  std::vector<Module> modules;
  for (const auto& [file, text] : sources) modules.push_back(parse(file, text));
  const Symbols symbols = check(modules);
  Files output;
  for (const Module& module : modules) {
    emit_cpp(module, symbols, output);
    emit_glsl(module, symbols, output);
  }
  return output;
}

}  // namespace glbeam::meta
