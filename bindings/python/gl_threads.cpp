#include "bindings/python/gl_threads.hpp"

#include <atomic>
#include <map>
#include <mutex>

#include "core/os/process.hpp"
#include "core/pipeline/headless_gpu.hpp"

namespace glbeam::python {
namespace {

std::atomic<int> process_of_gl_threads = 0;

}  // namespace

GlThread& gl_thread_of(int device) {
  if (gl_threads_lost_in_fork()) {
    throw std::runtime_error("OpenGL does not survive a fork; start processes with the 'spawn' method");
  }
  static std::mutex mutex;
  static auto* gl_threads = new std::map<int, GlThread>;
  const std::scoped_lock lock(mutex);
  process_of_gl_threads = os::process_id();
  return gl_threads->try_emplace(device, GpuOptions{headless_context(device), program_folders()})
      .first->second;
}

bool gl_threads_lost_in_fork() {
  return process_of_gl_threads != 0 && process_of_gl_threads != os::process_id();
}

}  // namespace glbeam::python
