#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <optional>

#include "core/runner/headless_gpu.hpp"

namespace glbeam::python {

/// A device's one GL context in this process, and the thread that it is current on. Python calls from any
/// thread, and all beamformers on a device share its compiled programs.
class GpuThread {
 public:
  /// Starts the thread on first use. It lasts as long as the process: drivers do not survive being torn down
  /// while an interpreter exits. Throws in a process that was forked after that.
  static GpuThread& of(int device);

  /// Whether this process was forked from one that had started a thread, and so has its memory but not it.
  static bool lost_in_fork();

  /// Jobs run in the order of their arrival.
  std::future<void> submit(std::function<void(HeadlessGpu&)> job);

 private:
  explicit GpuThread(int device);
  [[noreturn]] void serve();

  int device_;
  std::optional<HeadlessGpu> gpu_;
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<std::packaged_task<void()>> jobs_;
};

}  // namespace glbeam::python
