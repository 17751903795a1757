// The command line's calls to the operating system.
#pragma once

namespace glbeam::app {

bool standard_error_is_terminal();

/// On Ctrl-C, SIGTERM or a closed terminal, unfinished outputs are removed before the signal ends the
/// program.
void remove_outputs_on_interrupt();

}  // namespace glbeam::app
