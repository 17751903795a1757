#pragma once

#include <map>
#include <string>

#include "meta/compiler/names.hpp"

namespace glbeam::meta {

/// File contents by file name.
using Files = std::map<std::string, std::string>;

/// Everything that belongs in generated/, from the .meta files. Throws an Error.
Files compile(const Files& sources);

/// The first line of every generated file.
std::string banner(const Module& module, std::string_view comment = "//");

void emit_cpp(const Module& module, const Symbols& symbols, Files& output);
void emit_glsl(const Module& module, const Symbols& symbols, Files& output);

/// For a module with a library: its headers for C, cffi and MATLAB, and its MATLAB classes.
void emit_c(const Module& module, Files& output);
void emit_matlab(const Module& module, Files& output);

/// The table of all modules' settings, for the MATLAB package.
void emit_matlab_settings(const std::vector<Module>& modules, Files& output);

}  // namespace glbeam::meta
