#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace glbeam {

/// Bad usage or input. The message is one line that names the cause; the command line exits with 2.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace glbeam
