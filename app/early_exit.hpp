// What is removed and said when the program is interrupted or crashes.
#pragma once

namespace glbeam::app {

/// On Ctrl-C, SIGTERM or a closed terminal, unfinished outputs are removed before the signal ends the
/// program.
void remove_outputs_on_interrupt();

/// A crash removes unfinished outputs too, and is told in one line. One that a damaged HDF5 file or a full
/// disk caused names the file or folder, and ends with an exit code; any other goes on to its signal.
void explain_crashes();

}  // namespace glbeam::app
