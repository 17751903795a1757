#include "core/os/process.hpp"

#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace glbeam::os {

int process_id() { return getpid(); }

bool process_has_ended(int id) { return kill(id, 0) != 0 && errno == ESRCH; }

void after_fork(void (*forget)()) { pthread_atfork(nullptr, nullptr, forget); }

void set_environment(const char* name, const char* value) { setenv(name, value, 1); }

std::size_t physical_memory() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace glbeam::os
