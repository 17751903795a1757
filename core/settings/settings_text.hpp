// Settings as users type them. Flags, TOML keys and Python keywords are all built from this.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/settings/settings.hpp"

namespace glbeam {

enum class SettingType { boolean, integer, real, choice, axis, span, list, reals, medium, text };

/// `typed` is each setting's own unit, such as mm.
enum class Units { typed, si };

/// The text of a setting that is left to glbeam.
inline constexpr std::string_view automatic_text = "default";

/// The text of a sound speed that autofocus is to find.
inline constexpr std::string_view autofocus_text = "auto";

struct SettingText {
  SettingInfo info;
  std::string_view group;
  SettingType type = SettingType::real;
  std::string syntax;                            ///< Such as "A:B:N" or "nearest|linear|cubic".
  std::string value;                             ///< `set_setting` turns it back into exactly the same bits.
  std::shared_ptr<const StageDefinition> stage;  ///< If it is a user's stage that declares it.

  /// A text is taken as it stands, whatever it says.
  [[nodiscard]] bool is_automatic() const { return type != SettingType::text && value == automatic_text; }
};

/// Every setting, in the order of its declaration.
std::vector<SettingText> settings_as_text(const Settings& settings, Units units = Units::typed);

/// The same stages, with every setting at its default.
Settings defaults_of(const Settings& settings);

/// Throws an InputError if its name, or that of one of its settings, is taken.
void add_stage(Settings& settings, UserStage stage);

/// `settings`, with the values and the stages that differ from `before` to `after`.
Settings with_changes(Settings settings, const Settings& before, const Settings& after);

/// From NAME=VALUE, where a stage's setting may go by its own name if no other stage has that.
void set_assignment(Settings& settings, std::string_view assignment);

/// `name` is a key ("f_number") or its flag ("--f-number"). Throws an InputError that starts with `name`.
void set_setting(Settings& settings, std::string_view name, std::string_view text,
                 Units units = Units::typed);

/// "--f-number" for "f_number".
std::string flag_of(std::string_view name);

/// The options that give `settings`; those at their default are left out.
std::vector<std::string> settings_flags(const Settings& settings);

}  // namespace glbeam
