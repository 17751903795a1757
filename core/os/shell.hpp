#pragma once

#include <string>
#include <vector>

namespace glbeam::os {

/// For the user to paste: into a POSIX shell, or on Windows into PowerShell.
std::string shell_command(const std::vector<std::string>& words);

/// One word of that.
std::string quoted_for_shell(const std::string& word);

}  // namespace glbeam::os
