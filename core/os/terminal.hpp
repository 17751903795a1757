#pragma once

namespace glbeam::os {

/// From now on standard output and error take UTF-8, escape codes and line ends as they are.
void prepare_standard_streams();

bool standard_error_is_terminal();

}  // namespace glbeam::os
