#pragma once

#include <functional>

#include "core/gl/context.hpp"
#include "core/gl/programs.hpp"
#include "core/model/worker.hpp"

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

/// A thread with a context and its programs, which runs jobs in order. Any thread may call it. When it
/// is destroyed, it finishes the jobs that it has.
class GlThread {
 public:
  /// Waits for the context, and throws what `with_context` throws.
  explicit GlThread(GpuOptions options);

  /// With no more memory than the user allows.
  [[nodiscard]] const gl::DeviceInfo& device() const { return device_; }

  /// Runs `job(gl::Programs&)`. The future has what that returns or throws.
  template <class Work>
  auto post(Work job) {
    return worker_->post([this, job = std::move(job)]() mutable { return job(*programs_); });
  }

 private:
  gl::DeviceInfo device_;
  gl::Programs* programs_ = nullptr;
  std::optional<Worker> worker_;
};

}  // namespace glbeam
