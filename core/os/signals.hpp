// How the program ends when it does not return from main.
#pragma once

#include <initializer_list>
#include <optional>

namespace glbeam::os {

/// On Ctrl-C, SIGTERM or a closed terminal, `clean_up` runs on a thread of its own before the signal ends the
/// program. A limit on file size then fails a write, and ends nothing.
void on_interrupt(void (*clean_up)());

struct Crash {
  const char* description = nullptr;
  bool in_mapped_file = false;  ///< As when its disk is full.
};

/// `explain` must not allocate, since the heap may be what was damaged. It gives the exit code, or nothing to
/// let the crash go on to its signal.
void on_crash(std::optional<int> (*explain)(const Crash&));

/// To standard error, with no buffer or lock, so `explain` may call it.
void write_unbuffered(std::initializer_list<const char*> parts);

}  // namespace glbeam::os
