#include "core/settings/settings_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "core/model/characters.hpp"
#include "core/model/error.hpp"
#include "core/settings/medium_text.hpp"
#include "core/settings/value_text.hpp"

namespace glbeam {
namespace {

/// One setting, and the unit that its text is in.
struct TextRules {
  const SettingInfo& info;
  Units units;

  [[nodiscard]] int own_exponent() const {
    return static_cast<int>(std::lround(std::log10(info.unit_in_si)));
  }
  [[nodiscard]] int exponent() const { return units == Units::si ? 0 : own_exponent(); }
  [[nodiscard]] double in_si(double bound) const {
    return parse_real(format_real(bound, 0), own_exponent()).value();
  }
  [[nodiscard]] bool allows(double value) const {
    return value >= in_si(info.min) && value <= in_si(info.max);
  }
  [[nodiscard]] std::string range() const {
    return fmt::format("from {} to {}{}{}", format_real(info.min, 0), format_real(info.max, 0),
                       info.unit.empty() ? "" : " ", info.unit);
  }
};

/// For each type of field: its `type` and `syntax`, what is `expected` in words, `format` and `parse`.
template <class Field>
struct FieldText;

template <>
struct FieldText<bool> {
  static constexpr SettingType type = SettingType::boolean;
  static std::string syntax() { return "true|false"; }
  static std::string expected(const TextRules& /*rules*/) { return "true or false"; }
  static std::string format(bool value, const TextRules& /*rules*/) { return value ? "true" : "false"; }
  static std::optional<bool> parse(std::string_view text, const TextRules& /*rules*/) {
    return text == "true" || text == "false" ? std::optional(text == "true") : std::nullopt;
  }
};

template <>
struct FieldText<int> {
  static constexpr SettingType type = SettingType::integer;
  static std::string syntax() { return "N"; }
  static std::string expected(const TextRules& rules) { return "a whole number " + rules.range(); }
  static std::string format(int value, const TextRules& /*rules*/) { return std::to_string(value); }
  static std::optional<int> parse(std::string_view text, const TextRules& rules) {
    const auto value = parse_integer(text);
    return value && rules.allows(*value) ? value : std::nullopt;
  }
};

template <>
struct FieldText<double> {
  static constexpr SettingType type = SettingType::real;
  static std::string syntax() { return "NUMBER"; }
  static std::string expected(const TextRules& rules) { return "a number " + rules.range(); }
  static std::string format(double value, const TextRules& rules) {
    return format_real(value, rules.exponent());
  }
  static std::optional<double> parse(std::string_view text, const TextRules& rules) {
    const auto value = parse_real(text, rules.exponent());
    return value && rules.allows(*value) ? value : std::nullopt;
  }
};

template <class Enum>
requires std::is_enum_v<Enum>
struct FieldText<Enum> {
  static constexpr SettingType type = SettingType::choice;
  static std::string syntax() {
    std::string text;
    for (const std::string_view name : enum_names(Enum{})) text += fmt::format("|{}", name);
    return text.substr(1);
  }
  static std::string expected(const TextRules& /*rules*/) { return "one of " + syntax(); }
  static std::string format(Enum value, const TextRules& /*rules*/) { return std::string(name_of(value)); }
  static std::optional<Enum> parse(std::string_view text, const TextRules& /*rules*/) {
    const auto names = enum_names(Enum{});
    const auto found = std::find(names.begin(), names.end(), text);
    return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
  }
};

template <>
struct FieldText<Axis> {
  static constexpr SettingType type = SettingType::axis;
  static std::string syntax() { return "A:B:N"; }
  static std::string expected(const TextRules& /*rules*/) {
    return "one position, or first:last:count with different ends and at least 2 points";
  }
  static std::string format(const Axis& axis, const TextRules& rules) {
    return format_axis(axis, rules.exponent());
  }
  static std::optional<Axis> parse(std::string_view text, const TextRules& rules) {
    return parse_axis(text, rules.exponent());
  }
};

template <>
struct FieldText<Span> {
  static constexpr SettingType type = SettingType::span;
  static std::string syntax() { return "A:B"; }
  static std::string expected(const TextRules& /*rules*/) {
    return "A:B, counted from 0, with B past the last";
  }
  static std::string format(const Span& span, const TextRules& /*rules*/) { return format_span(span); }
  static std::optional<Span> parse(std::string_view text, const TextRules& /*rules*/) {
    return parse_span(text);
  }
};

template <>
struct FieldText<std::vector<int>> {
  static constexpr SettingType type = SettingType::list;
  static std::string syntax() { return "LIST"; }
  static std::string expected(const TextRules& /*rules*/) { return "a list such as 3,17,40-43"; }
  static std::string format(const std::vector<int>& list, const TextRules& /*rules*/) {
    return format_list(list);
  }
  static std::optional<std::vector<int>> parse(std::string_view text, const TextRules& /*rules*/) {
    return parse_list(text);
  }
};

template <>
struct FieldText<std::vector<double>> {
  static constexpr SettingType type = SettingType::reals;
  static std::string syntax() { return "NUMBERS"; }
  static std::string expected(const TextRules& /*rules*/) { return "numbers with commas between them"; }
  static std::string format(const std::vector<double>& numbers, const TextRules& rules) {
    return format_reals(numbers, rules.exponent());
  }
  static std::optional<std::vector<double>> parse(std::string_view text, const TextRules& rules) {
    return parse_reals(text, rules.exponent());
  }
};

template <>
struct FieldText<std::string> {
  static constexpr SettingType type = SettingType::text;
  static std::string syntax() { return "TEXT"; }
  static std::string expected(const TextRules& /*rules*/) {
    return "one line of at most 200 characters, in UTF-8";
  }
  static std::string format(const std::string& text, const TextRules& /*rules*/) { return text; }
  static std::optional<std::string> parse(std::string_view text, const TextRules& /*rules*/) {
    // XML cannot hold the last two.
    const auto is_control = [](char32_t each) {
      return each < ' ' || (each >= 0x7F && each < 0xA0) || each == 0xFFFE || each == 0xFFFF;
    };
    const auto characters = characters_of(text);
    if (!characters || characters->size() > 200 || std::ranges::any_of(*characters, is_control))
      return std::nullopt;
    return std::string(text);
  }
};

template <>
struct FieldText<WavePath> {
  static constexpr SettingType type = SettingType::choice;
  static std::string syntax() {
    // The window asks several times a frame.
    static const std::string names = [] {
      std::string text;
      for (const WavePath& path : all_paths()) text += "|" + format_path(path);
      return text.substr(1);
    }();
    return names;
  }
  static std::string expected(const TextRules& /*rules*/) {
    return "the way there and the way back, each L, T or two of those letters, such as L-L or LT-T";
  }
  static std::string format(const WavePath& path, const TextRules& /*rules*/) { return format_path(path); }
  static std::optional<WavePath> parse(std::string_view text, const TextRules& /*rules*/) {
    return parse_path(text);
  }
};

template <>
struct FieldText<Medium> {
  static constexpr SettingType type = SettingType::medium;
  static std::string syntax() { return "FILE"; }
  static std::string expected(const TextRules& /*rules*/) { return "given by an option of its own"; }
  static std::string format(const Medium& medium, const TextRules& /*rules*/) {
    return format_medium(medium);
  }
  // Any other needs a reader of files.
  static std::optional<Medium> parse(std::string_view text, const TextRules& /*rules*/) {
    return text == "none" ? std::optional(Medium{}) : std::nullopt;
  }
};

template <class Value>
struct FieldText<std::optional<Value>> : FieldText<Value> {
  using Field = std::optional<Value>;
  static std::string format(const Field& field, const TextRules& rules) {
    return field ? FieldText<Value>::format(*field, rules) : std::string(automatic_text);
  }
  static std::optional<Field> parse(std::string_view text, const TextRules& rules) {
    if (text == automatic_text) return std::optional<Field>(std::in_place);
    const Field value = FieldText<Value>::parse(text, rules);
    return value ? std::optional<Field>(std::in_place, value) : std::nullopt;
  }
};

template <class Field>
Field parsed_field(std::string_view name, std::string_view text, const TextRules& rules) {
  if (const auto value = FieldText<Field>::parse(text, rules)) return *value;
  throw InputError("{} must be {}, not '{}'{}", name, FieldText<Field>::expected(rules), text,
                   rules.exponent() == rules.own_exponent() ? "" : " (in SI units)");
}

// Calls `work` with a value of the type that a stage's setting, which is no choice, would have if it were
// ours.
template <class Work>
auto with_field_type(const StageSetting& setting, const Work& work) {
  if (setting.type == "bool") return work(false);
  return setting.type == "int" ? work(0) : work(0.0);
}

SettingText stage_setting_text(const UserStage& stage, std::size_t index, Units units) {
  const StageSetting& setting = stage.definition->settings[index];
  const double value = stage.values[index];
  SettingText text{setting.info(), stage.definition->name, SettingType::choice, "", "", stage.definition};
  if (!setting.choices.empty()) {
    text.syntax = fmt::format("{}", fmt::join(setting.choices, "|"));
    text.value = setting.choices.at(static_cast<std::size_t>(value));
    return text;
  }
  with_field_type(setting, [&]<class Field>(Field /*type*/) {
    text.type = FieldText<Field>::type;
    text.syntax = FieldText<Field>::syntax();
    text.value = FieldText<Field>::format(static_cast<Field>(value), {text.info, units});
  });
  return text;
}

double parsed_stage_value(const StageSetting& setting, std::string_view text, Units units) {
  if (text == automatic_text) return setting.initial;
  const SettingInfo info = setting.info();
  if (setting.choices.empty()) {
    return with_field_type(setting, [&]<class Field>(Field /*type*/) {
      return static_cast<double>(parsed_field<Field>(setting.key, text, {info, units}));
    });
  }
  const auto found = std::ranges::find(setting.choices, text);
  if (found == setting.choices.end())
    throw InputError("{} must be one of {}, not '{}'", setting.key, fmt::join(setting.choices, "|"), text);
  return static_cast<double>(found - setting.choices.begin());
}

}  // namespace

std::vector<SettingText> settings_as_text(const Settings& settings, Units units) {
  std::vector<SettingText> texts;
  visit_groups(settings, [&](const auto& group) {
    visit_fields(group, [&]<class Field>(const SettingInfo& info, const Field& field) {
      using Text = FieldText<Field>;
      texts.push_back({info, group.heading, Text::type, Text::syntax(), Text::format(field, {info, units})});
      if (settings.autofocus && info.name == "sound_speed") texts.back().value = autofocus_text;
    });
  });
  for (const UserStage& stage : settings.stages) {
    for (std::size_t index = 0; index < stage.values.size(); ++index)
      texts.push_back(stage_setting_text(stage, index, units));
  }
  return texts;
}

Settings defaults_of(const Settings& settings) {
  Settings defaults;
  for (const UserStage& stage : settings.stages) defaults.stages.push_back(stage.with_defaults());
  return defaults;
}

void add_stage(Settings& settings, UserStage stage) {
  const StageDefinition& added = *stage.definition;
  for (const UserStage& other : settings.stages) {
    if (other.definition->name == added.name) {
      throw InputError("{}: there is a stage named {} already, from {}", added.file.string(), added.name,
                       other.definition->file.string());
    }
  }
  for (const SettingText& other : settings_as_text(settings)) {
    const auto same = std::ranges::find(added.settings, other.info.name, &StageSetting::key);
    if (same != added.settings.end())
      throw InputError("{}:{}: there is a setting {} already", added.file.string(), same->line, same->key);
  }
  settings.stages.push_back(std::move(stage));
}

Settings with_changes(Settings settings, const Settings& before, const Settings& after) {
  const std::vector<SettingText> old_texts = settings_as_text(before);
  const std::vector<SettingText> texts = settings_as_text(after);
  for (std::size_t index = 0; index < texts.size() && !texts[index].stage; ++index) {
    if (texts[index].value != old_texts[index].value && texts[index].type != SettingType::medium)
      set_setting(settings, texts[index].info.name, texts[index].value);
  }
  if (after.beamform.medium != before.beamform.medium) settings.beamform.medium = after.beamform.medium;
  if (after.stages == before.stages) return settings;
  for (const Settings* either : {&before, &after}) {
    for (const UserStage& stage : either->stages) {
      std::erase_if(settings.stages,
                    [&](const UserStage& each) { return each.definition->name == stage.definition->name; });
    }
  }
  settings.stages.insert(settings.stages.begin(), after.stages.begin(), after.stages.end());
  return settings;
}

void set_assignment(Settings& settings, std::string_view assignment) {
  const std::size_t sign = assignment.find('=');
  if (sign == std::string_view::npos) throw InputError("--set takes NAME=VALUE, not '{}'", assignment);
  std::string name(assignment.substr(0, sign));
  std::ranges::replace(name, '-', '_');
  std::vector<std::string> keys;
  for (const UserStage& stage : settings.stages) {
    for (const StageSetting& setting : stage.definition->settings) {
      if (setting.key == stage.definition->name + "_" + name) keys.push_back(setting.key);
    }
  }
  if (keys.size() > 1) throw InputError("{} could be any of {}", name, fmt::join(keys, ", "));
  set_setting(settings, keys.empty() ? name : keys.front(), assignment.substr(sign + 1));
}

void set_setting(Settings& settings, std::string_view name, std::string_view text, Units units) {
  std::string stage_keys;
  for (UserStage& stage : settings.stages) {
    for (std::size_t index = 0; index < stage.values.size(); ++index) {
      const StageSetting& setting = stage.definition->settings[index];
      stage_keys += (stage_keys.empty() ? "; the stages have " : ", ") + setting.key;
      if (name != setting.key) continue;
      stage.values[index] = parsed_stage_value(setting, text, units);
      return;
    }
  }
  bool known = false;
  visit_groups(settings, [&](auto& group) {
    visit_fields(group, [&]<class Field>(const SettingInfo& info, Field& field) {
      if (name != info.name && name != flag_of(info.name)) return;
      known = true;
      const TextRules rules{info, units};
      const bool is_speed = info.name == "sound_speed";
      const bool autofocus = is_speed && text == autofocus_text;
      field = parsed_field<Field>(name, autofocus ? automatic_text : text, rules);
      if (is_speed) settings.autofocus = autofocus;
    });
  });
  if (!known) throw InputError("{} is not a setting{}", name, stage_keys);
}

std::string flag_of(std::string_view name) {
  std::string flag = "--" + std::string(name);
  std::replace(flag.begin(), flag.end(), '_', '-');
  return flag;
}

std::vector<std::string> settings_flags(const Settings& settings) {
  const std::vector<SettingText> defaults = settings_as_text(defaults_of(settings));
  const std::vector<SettingText> texts = settings_as_text(settings);
  std::vector<std::string> flags;
  for (const UserStage& stage : settings.stages)
    flags.push_back("--stage=" + stage.definition->file.string());
  for (std::size_t index = 0; index < texts.size(); ++index) {
    const SettingText& text = texts[index];
    if (text.value == defaults[index].value) continue;
    flags.push_back(text.stage ? fmt::format("--set={}={}", text.info.name, text.value)
                               : fmt::format("{}={}", flag_of(text.info.name), text.value));
  }
  return flags;
}

}  // namespace glbeam
