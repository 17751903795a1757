// Notes on input that is valid, but probably not what was meant.
#pragma once

#include <string>
#include <vector>

#include "core/model/acquisition.hpp"
#include "core/settings/settings.hpp"

namespace glbeam {

/// Lengths or delays that look as if they were given in another unit.
std::vector<std::string> unit_warnings(const Acquisition& acquisition);

/// Where settings from a file, which may have been saved for another recording, overrule this one.
std::vector<std::string> override_warnings(const Acquisition& acquisition, const BeamformSettings& from_file,
                                           const BeamformSettings& in_use);

}  // namespace glbeam
