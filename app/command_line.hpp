#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/options.hpp"

namespace glbeam::app {

struct Invocation {
  ExitCode (*run)(const Options& options);
  Options options;
};

/// `arguments` leaves out the program's name. Nothing if they asked for the help or the version, which is
/// then printed. Throws an InputError for bad usage.
std::optional<Invocation> parse_command_line(std::vector<std::string> arguments);

}  // namespace glbeam::app
