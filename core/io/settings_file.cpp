#include "core/io/settings_file.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "core/io/medium_file.hpp"
#include "core/io/write/pending_file.hpp"
#include "core/model/error.hpp"
#include "core/settings/medium_text.hpp"
#include "core/settings/settings_text.hpp"
#include "core/settings/value_text.hpp"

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

std::string toml_value(const SettingText& setting, bool in_ascii) {
  if (is_bare_toml_value(setting)) return setting.value;
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value(setting.value), in_ascii
                                                                 ? toml::format_flags::none
                                                                 : toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

toml::table settings_table(const std::filesystem::path& file) {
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
  return table;
}

std::vector<std::filesystem::path> stages_in(const toml::table& table, const std::filesystem::path& file) {
  if (!table.contains("stages")) return {};
  const toml::array* list = table["stages"].as_array();
  if (list == nullptr || !(list->empty() || list->is_homogeneous<std::string>()))
    throw InputError("{}: stages must be a list of .meta files, such as [\"a.meta\"]", file.string());
  std::vector<std::filesystem::path> stages;
  for (const toml::node& name : *list) stages.push_back(file.parent_path() / name.as_string()->get());
  return stages;
}

}  // namespace

std::vector<std::filesystem::path> listed_stages(const std::filesystem::path& file) {
  return stages_in(settings_table(file), file);
}

Settings initial_settings(const std::optional<std::filesystem::path>& file,
                          const std::vector<std::filesystem::path>& named) {
  if (file) return read_settings(*file, named);
  Settings settings;
  for (const std::filesystem::path& stage : named) add_stage(settings, load_stage(stage));
  return settings;
}

Settings read_settings(const std::filesystem::path& file, const std::vector<std::filesystem::path>& named) {
  toml::table table = settings_table(file);
  std::vector<std::filesystem::path> stages = named;
  auto next = stages.begin();
  for (const std::filesystem::path& listed : stages_in(table, file)) {
    const auto found = std::find_if(next, stages.end(),
                                    [&](const auto& each) { return each.filename() == listed.filename(); });
    if (found == stages.end()) {
      throw InputError(
          "{}: it uses the stage {}, which is a program, and runs only if you name it too: with "
          "--stage, or in Python's stages",
          file.string(), listed.string());
    }
    std::rotate(next++, found, found + 1);
  }
  table.erase("stages");

  Settings settings = initial_settings(std::nullopt, stages);
  if (table["medium"].is_table()) {
    settings.beamform.medium = read_medium(file, true);
    table.erase("medium");
  }
  for (const auto& [key, node] : table) {
    try {
      set_any_setting(settings, key.str(), setting_node_text(key.str(), node), Units::typed,
                      file.parent_path());
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", file.string(), node.source().begin.line, error.what());
    }
  }
  return settings;
}

std::string settings_toml(const Settings& settings, bool in_ascii) {
  std::string text =
      fmt::format("# Use with: glbeam SOURCE --settings FILE\nversion = {}\n", settings_version);
  if (!settings.stages.empty()) {
    toml::array files;
    for (const UserStage& stage : settings.stages) files.push_back(stage.definition->file.string());
    std::ostringstream list;
    list << toml::toml_formatter(files,
                                 in_ascii ? toml::format_flags::none : toml::toml_formatter::default_flags);
    text += fmt::format("stages = {}  # Each runs only if it is also given with --stage.\n", list.str());
  }
  // It comes last, since a table takes all keys that follow it.
  const Medium medium = settings.beamform.medium.value_or(Medium{});
  std::string_view group;
  for (const SettingText& setting : settings_as_text(settings)) {
    if (setting.type == SettingType::medium && !medium.empty()) continue;
    if (std::exchange(group, setting.group) != setting.group) text += fmt::format("\n# {}\n", group);
    text += fmt::format("{} = {}", setting.info.name, toml_value(setting, in_ascii));
    text += setting.info.unit.empty() ? "\n" : fmt::format("  # {}\n", setting.info.unit);
  }
  return text + medium_tables(medium);
}

void write_settings(const std::filesystem::path& file, const Settings& settings) {
  PendingFile output(file);
  output.append(settings_toml(settings));
  output.commit();
}

}  // namespace glbeam::io
