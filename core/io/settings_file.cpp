#include "core/io/settings_file.hpp"

#include <toml++/toml.h>

#include "core/io/write/pending_file.hpp"
#include "core/model/error.hpp"
#include "core/model/settings_text.hpp"
#include "core/model/value_text.hpp"

namespace glbeam::io {
namespace {

constexpr int settings_version = 1;

/// A TOML value as it would be typed after its flag.
std::string setting_node_text(std::string_view key, const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* real = node.as_floating_point()) return format_real(real->get(), 0);
  if (const auto* boolean = node.as_boolean()) return boolean->get() ? "true" : "false";
  throw InputError("{} must be a number, true, false or a string as on the command line", key);
}

bool is_bare_toml_value(const SettingText& setting) {
  if (setting.value == automatic_text) return false;
  if (setting.type == SettingType::real) {
    // A TOML number is rounded in the typed unit, which can cost a 17-digit value its last bit.
    const auto number = parse_real(setting.value, 0);
    return number && format_real(*number, 0) == setting.value;
  }
  return setting.type == SettingType::boolean || setting.type == SettingType::integer;
}

}  // namespace

Settings read_settings(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored))
    throw InputError("{}: no such regular file", file.string());
  toml::table table;
  try {
    table = toml::parse_file(file.string());
  } catch (const toml::parse_error& error) {
    const bool undecodable = error.description().find("utf-8") != std::string_view::npos;
    throw InputError("{}:{}: {}{}", file.string(), error.source().begin.line, error.description(),
                     undecodable ? "; save the file as UTF-8" : "");
  }
  if (table.contains("version") && table["version"].value_exact<std::int64_t>() != settings_version) {
    throw InputError("{}: version must be the number {}; a later one needs a newer glbeam", file.string(),
                     settings_version);
  }
  table.erase("version");

  Settings settings;
  for (const auto& [key, node] : table) {
    try {
      set_setting(settings, key.str(), setting_node_text(key.str(), node));
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", file.string(), node.source().begin.line, error.what());
    }
  }
  return settings;
}

std::string settings_toml(const Settings& settings) {
  std::string text =
      fmt::format("# Use with: glbeam SOURCE --settings FILE\nversion = {}\n", settings_version);
  std::string_view group;
  for (const SettingText& setting : settings_as_text(settings)) {
    if (std::exchange(group, setting.group) != setting.group) text += fmt::format("\n# {}\n", group);
    text += fmt::format("{0} = {1}{2}{1}", setting.info.name, is_bare_toml_value(setting) ? "" : "\"",
                        setting.value);
    text += setting.info.unit.empty() ? "\n" : fmt::format("  # {}\n", setting.info.unit);
  }
  return text;
}

void write_settings(const std::filesystem::path& file, const Settings& settings) {
  PendingFile output(file);
  output.append(settings_toml(settings));
  output.commit();
}

}  // namespace glbeam::io
