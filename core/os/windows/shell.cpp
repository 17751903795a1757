#include "core/os/shell.hpp"

namespace glbeam::os {

std::string quoted_for_shell(const std::string& word) {
  constexpr std::string_view plain =
      R"(abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:./\)";
  // PowerShell would split -a.b and -a:b.
  const bool splits = word.starts_with('-') && !word.starts_with("--") && word.size() > 2;
  if (!word.empty() && !splits && word.find_first_not_of(plain) == std::string::npos) return word;
  std::string quoted = "'";
  for (const char letter : word) {
    quoted += letter;
    // It takes the curly ones for quotes too.
    for (const std::string_view quote : {"'", "‘", "’", "‚", "‛"}) {
      if (quoted.ends_with(quote)) quoted += quote;
    }
  }
  return quoted + "'";
}

}  // namespace glbeam::os
