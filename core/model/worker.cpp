#include "core/model/worker.hpp"

namespace glbeam {

Worker::Worker(Around around)
    : thread_([this, around = std::move(around)] {
        around([this] {
          while (const Task task = next_task()) task();
        });
      }) {}

Worker::~Worker() { enqueue({}); }

void Worker::enqueue(Task task) {
  const std::scoped_lock lock(mutex_);
  tasks_.push_back(std::move(task));
  added_.notify_one();
}

Worker::Task Worker::next_task() {
  std::unique_lock lock(mutex_);
  added_.wait(lock, [&] { return !tasks_.empty(); });
  Task task = std::move(tasks_.front());
  tasks_.pop_front();
  return task;
}

}  // namespace glbeam
