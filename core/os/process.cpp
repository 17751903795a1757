#include "core/os/process.hpp"

#include <unistd.h>

namespace glbeam::os {

int process_id() { return getpid(); }

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) == 1; }

std::size_t physical_memory() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace glbeam::os
