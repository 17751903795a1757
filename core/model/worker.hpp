#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <thread>

namespace glbeam {

/// A thread that runs jobs in order. Any thread may post them.
class Worker {
 public:
  /// Called once on the thread, to hold what the jobs need while it calls `run_jobs`.
  using Around = std::function<void(const std::function<void()>& run_jobs)>;

  explicit Worker(Around around = [](const std::function<void()>& run_jobs) { run_jobs(); });
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  /// Finishes the jobs that it has.
  ~Worker();

  /// The future has what the job returns or throws.
  template <class Work>
  auto post(Work job) {
    auto task = std::make_shared<std::packaged_task<std::invoke_result_t<Work>()>>(std::move(job));
    auto result = task->get_future();
    enqueue([task] { (*task)(); });
    return result;
  }

 private:
  using Task = std::function<void()>;

  /// An empty one ends the thread.
  void enqueue(Task task);
  Task next_task();

  std::mutex mutex_;
  std::condition_variable added_;
  std::deque<Task> tasks_;
  std::jthread thread_;
};

}  // namespace glbeam
