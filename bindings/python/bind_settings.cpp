#include "bindings/python/bind.hpp"
#include "core/io/settings_file.hpp"

namespace glbeam::python {
namespace {

/// Those of a picture, or those of a beamformer. `load` takes the acquisition.
Keywords kinds_of(const Settings& settings, bool of_display) {
  constexpr std::array kinds{"boolean", "integer", "real",  "choice", "axis",
                             "span",    "list",    "reals", "medium", "text"};
  Keywords keywords;
  for (const SettingText& setting : settings_as_text(settings)) {
    const bool is_display = !setting.stage && setting.group == DisplaySettings::heading;
    if (is_display == of_display && setting.info.name != "acquisition")
      keywords.emplace(setting.info.name, kinds.at(static_cast<std::size_t>(setting.type)));
  }
  return keywords;
}

/// The power of ten of each option's unit, and its syntax.
std::map<std::string, std::pair<int, std::string>> option_forms() {
  std::map<std::string, std::pair<int, std::string>> forms;
  for (const SettingText& setting : settings_as_text({}))
    forms.try_emplace(std::string(setting.info.name), unit_exponent(setting.info), setting.syntax);
  return forms;
}

/// One for each keyword, even at its default, since a settings file and the window have others.
std::vector<std::string> options_of(const Keywords& keywords, const std::vector<Path>& stages) {
  std::vector<std::string> options;
  for (const SettingText& setting :
       settings_as_text(settings_from(keywords, io::initial_settings(std::nullopt, stages)))) {
    const std::string name(setting.info.name);
    if (keywords.contains(name))
      options.push_back((setting.stage ? "--set=" + name : flag_of(name)) + "=" + setting.value);
  }
  return options;
}

}  // namespace

void bind_settings(nb::module_& module) {
  module.def("setting_kinds", [](const std::vector<Path>& stages) {
    return kinds_of(io::initial_settings(std::nullopt, stages), false);
  });
  module.def("display_kinds", [] { return kinds_of({}, true); });
  module.def("option_forms", option_forms);
  module.def("options", options_of);
  module.def("read_settings", [](const Path& file, const std::vector<Path>& stages) {
    return keywords_of(io::read_settings(file, stages));
  });
  module.def("check_settings", [](const Keywords& keywords) { settings_from(keywords); });
}

}  // namespace glbeam::python
