#include "meta/compiler/emit.hpp"

namespace glbeam::meta {

std::string banner(const Module& module, std::string_view comment) {
  return std::string(comment) + " Generated from meta/" + module.name + ".meta. Do not edit.\n";
}

Files compile(const Files& sources) {
  std::vector<Module> modules;
  for (const auto& [file, text] : sources) modules.push_back(parse(file, text));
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
  return output;
}

}  // namespace glbeam::meta
