#include "bindings/python/runners.hpp"

#include <unistd.h>

#include <atomic>
#include <map>
#include <mutex>

#include "core/runner/headless_gpu.hpp"

namespace glbeam::python {
namespace {

std::atomic<pid_t> process_of_runners = 0;

}  // namespace

Runner& runner_of(int device) {
  if (runners_lost_in_fork()) {
    throw std::runtime_error("OpenGL does not survive a fork; start processes with the 'spawn' method");
  }
  static std::mutex mutex;
  static auto* runners = new std::map<int, Runner>;
  const std::scoped_lock lock(mutex);
  process_of_runners = getpid();
  return runners->try_emplace(device, RunnerOptions{headless_context(device), program_folders()})
      .first->second;
}

bool runners_lost_in_fork() { return process_of_runners != 0 && process_of_runners != getpid(); }

}  // namespace glbeam::python
