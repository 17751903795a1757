#pragma once

#include "core/pipeline/gl_thread.hpp"

namespace glbeam::python {

/// A device's one GL thread in this process, so that all beamformers on it share its compiled programs. It
/// starts on first use and is never ended: drivers do not survive being torn down while an interpreter exits.
GlThread& gl_thread_of(int device);

/// Whether this process was forked from one that had a GL thread, and so has its memory but not its thread.
bool gl_threads_lost_in_fork();

}  // namespace glbeam::python
