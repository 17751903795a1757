#include "core/pipeline/gl_thread.hpp"

#include "core/pipeline/headless_gpu.hpp"

namespace glbeam {

GpuOptions::WithContext headless_context(std::optional<int> device) {
  return [device](const auto& work) { work(context_on(device).device()); };
}

GlThread::GlThread(GpuOptions options) {
  const auto started = std::make_shared<std::promise<gl::DeviceInfo>>();
  std::future<gl::DeviceInfo> device = started->get_future();
  worker_.emplace([this, options = std::move(options), started](const std::function<void()>& run_jobs) {
    try {
      options.with_context([&](gl::DeviceInfo info) {
        info.limits.memory_bytes = options.gpu_memory.value_or(info.limits.memory_bytes);
        gl::Programs programs(options.folders);
        programs_ = &programs;
        started->set_value(info);
        run_jobs();
      });
    } catch (...) {
      // Once it has started, faults go to the jobs' futures.
      started->set_exception(std::current_exception());
    }
  });
  device_ = device.get();
}

}  // namespace glbeam
