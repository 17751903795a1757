#include "bindings/python/keywords.hpp"

#include <cmath>

#include "core/io/medium_file.hpp"
#include "core/model/error.hpp"
#include "core/settings/value_text.hpp"

namespace glbeam::python {
namespace {

void refuse_if_in_typed_unit(const Settings& settings, const std::string& name, const std::string& text) {
  const std::optional<double> value = parse_real(text, 0);
  for (const SettingText& setting : settings_as_text(settings)) {
    const SettingInfo& info = setting.info;
    if (info.name != name || unit_exponent(info) == 0 || !value || *value < info.min || *value > info.max)
      continue;
    throw InputError("{0}={1} is outside {2:g} to {3:g}, in SI units; for {1} {4}, did you mean {5}e{6}?",
                     name, text, info.min * info.unit_in_si, info.max * info.unit_in_si, info.unit,
                     format_real(*value, 0), unit_exponent(info));
  }
}

}  // namespace

Settings settings_from(const Keywords& keywords, Settings settings) {
  for (const auto& [name, text] : keywords) {
    try {
      io::set_any_setting(settings, name, text, Units::si);
    } catch (const InputError&) {
      refuse_if_in_typed_unit(settings, name, text);
      throw;
    }
  }
  return settings;
}

Keywords keywords_of(const Settings& settings) {
  Keywords keywords;
  for (const SettingText& setting : settings_as_text(settings, Units::si))
    keywords.emplace(setting.info.name, setting.value);
  return keywords;
}

int unit_exponent(const SettingInfo& info) {
  return static_cast<int>(std::lround(std::log10(info.unit_in_si)));
}

}  // namespace glbeam::python
