// Threads and time for the client libraries, which may need nothing but libc.
#pragma once

#include <cstddef>
#include <cstdint>

namespace glbeam::os {

/// Since some moment. It never goes back.
std::int64_t steady_ns();

std::size_t processor_count();

/// Runs `work` beside the caller, or at once if no thread can be had. It has ended when this object has.
class SideThread {
 public:
  SideThread() = default;
  SideThread(const SideThread&) = delete;
  SideThread& operator=(const SideThread&) = delete;
  ~SideThread();

  void start(void (*work)(void*), void* argument);

 private:
  void (*work_)(void*) = nullptr;
  void* argument_ = nullptr;
  std::uintptr_t thread_ = 0;
};

}  // namespace glbeam::os
