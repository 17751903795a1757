#include "core/pipeline/gl_thread.hpp"

#include "core/pipeline/headless_gpu.hpp"

namespace glbeam {

GpuOptions::WithContext headless_context(std::optional<int> device) {
  return [device](const auto& work) { work(context_on(device).device()); };
}

GlThread::GlThread(GpuOptions options) {
  std::promise<gl::DeviceInfo> started;
  std::future<gl::DeviceInfo> device = started.get_future();
  thread_ = std::jthread([this, options = std::move(options), started = std::move(started)]() mutable {
    try {
      options.with_context([&](gl::DeviceInfo info) {
        info.limits.memory_bytes = options.gpu_memory.value_or(info.limits.memory_bytes);
        gl::Programs programs(options.folders);
        started.set_value(info);
        while (const Task task = next_task()) task(programs);
      });
    } catch (...) {
      // Once it has started, faults go to the jobs' futures.
      started.set_exception(std::current_exception());
    }
  });
  device_ = device.get();
}

GlThread::~GlThread() { enqueue({}); }

void GlThread::enqueue(Task task) {
  const std::scoped_lock lock(mutex_);
  tasks_.push_back(std::move(task));
  added_.notify_one();
}

GlThread::Task GlThread::next_task() {
  std::unique_lock lock(mutex_);
  added_.wait(lock, [&] { return !tasks_.empty(); });
  Task task = std::move(tasks_.front());
  tasks_.pop_front();
  return task;
}

}  // namespace glbeam
