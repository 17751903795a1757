#include "core/os/terminal.hpp"

#include <unistd.h>

namespace glbeam::os {

// They do so from the start.
void prepare_standard_streams() {}

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) == 1; }

}  // namespace glbeam::os
