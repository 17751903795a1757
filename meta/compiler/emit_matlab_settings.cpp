// What the MATLAB package needs to turn its values into the text of settings, and back.
#include <fmt/core.h>

#include "meta/compiler/emit.hpp"

namespace glbeam::meta {
namespace {

std::string matlab_setting_row(const SettingsGroup& group, const Setting& setting) {
  const auto attribute = [&](const std::string& name, std::size_t index, const std::string& otherwise) {
    const auto found = setting.attributes.find(name);
    return found == setting.attributes.end() ? otherwise : found->second[index].text;
  };
  const std::string& type = setting.type.text;
  // MATLAB counts from 1, and the help is where a setting says that it is an index.
  const bool is_index = attribute("help", 0, "").find("from 0") != std::string::npos;
  return fmt::format("  '{}', '{}', '{}', '{}', {}, {}, {}\n", setting.name.text, group.title.text,
                     setting_types().contains(type) ? type : "word", attribute("unit", 0, ""),
                     attribute("range", 0, "-Inf"), attribute("range", 1, "Inf"), is_index);
}

}  // namespace

void emit_matlab_settings(const std::vector<Module>& modules, Files& output) {
  std::string settings;
  for (const Module& module : modules) {
    for (const SettingsGroup& group : module.groups) {
      for (const Setting& setting : group.settings) settings += matlab_setting_row(group, setting);
    }
  }
  if (settings.empty()) return;
  std::string units;
  for (const auto& [unit, factor] : unit_factors()) units += fmt::format("  '{}', {}\n", unit, factor);
  output["matlab/+glbeam/+internal/declaredSettings.m"] = fmt::format(
      "% Generated from meta/*.meta. Do not edit.\n"
      "function [settings, units] = declaredSettings()\n"
      "% Name, group, kind, unit, least, most, and whether it is an index.\n"
      "settings = {{\n{}}};\n"
      "% Each unit, and its size in SI units.\n"
      "units = {{\n{}}};\n"
      "end\n",
      settings, units);
}

}  // namespace glbeam::meta
