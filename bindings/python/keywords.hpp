// Settings as Python's keywords: the text of the command line's options, in SI units.
#pragma once

#include <map>
#include <string>

#include "core/settings/settings_text.hpp"

namespace glbeam::python {

using Keywords = std::map<std::string, std::string>;

/// Throws an InputError for a bad value, with a suggestion if it would do in the command line's unit.
Settings settings_from(const Keywords& keywords, Settings settings = {});

/// Every setting.
Keywords keywords_of(const Settings& settings);

/// The power of ten from the command line's unit to SI: 6 for MHz.
int unit_exponent(const SettingInfo& info);

}  // namespace glbeam::python
