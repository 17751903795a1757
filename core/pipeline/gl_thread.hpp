#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <thread>

#include "core/gl/context.hpp"
#include "core/gl/programs.hpp"

namespace glbeam {

struct GpuOptions {
  /// Makes a context current on the calling thread for as long as `work` runs.
  using WithContext = std::function<void(const std::function<void(const gl::DeviceInfo&)>& work)>;

  WithContext with_context;
  gl::ProgramFolders folders;
  std::optional<std::size_t> gpu_memory;
};

/// For a thread without a window.
GpuOptions::WithContext headless_context(std::optional<int> device = std::nullopt);

/// A thread with a context and its programs, which runs jobs in order. Any thread may call it.
class GlThread {
 public:
  /// Waits for the context, and throws what `with_context` throws.
  explicit GlThread(GpuOptions options);
  GlThread(const GlThread&) = delete;
  GlThread& operator=(const GlThread&) = delete;
  /// Finishes the jobs that it has.
  ~GlThread();

  /// With no more memory than the user allows.
  [[nodiscard]] const gl::DeviceInfo& device() const { return device_; }

  /// Runs `job(gl::Programs&)`. The future has what that returns or throws.
  template <class Work>
  auto post(Work job) {
    using Result = std::invoke_result_t<Work, gl::Programs&>;
    auto task = std::make_shared<std::packaged_task<Result(gl::Programs&)>>(std::move(job));
    auto result = task->get_future();
    enqueue([task](gl::Programs& programs) { (*task)(programs); });
    return result;
  }

 private:
  using Task = std::function<void(gl::Programs&)>;

  /// An empty one ends the thread.
  void enqueue(Task task);
  Task next_task();

  gl::DeviceInfo device_;
  std::mutex mutex_;
  std::condition_variable added_;
  std::deque<Task> tasks_;
  std::jthread thread_;
};

}  // namespace glbeam
