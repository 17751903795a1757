#pragma once

#include "core/runner/runner.hpp"

namespace glbeam::python {

/// A device's one runner in this process, so that all beamformers on it share its compiled programs. It
/// starts on first use and is never ended: drivers do not survive being torn down while an interpreter exits.
Runner& runner_of(int device);

/// Whether this process was forked from one that had a runner, and so has its memory but not its thread.
bool runners_lost_in_fork();

}  // namespace glbeam::python
