#pragma once

#include <map>
#include <utility>

#include "core/gl/buffer.hpp"
#include "core/gl/programs.hpp"
#include "core/graph/graph.hpp"
#include "core/graph/pass_timers.hpp"
#include "core/graph/progress.hpp"
#include "generated/device.hpp"

namespace glbeam {

/// Holds the stages' buffers and runs their steps, on the GPU of the current context. Bindings, barriers,
/// timing, cancelling and the length of submissions are its business alone.
class Executor {
 public:
  Executor(gl::Programs& programs, const DeviceLimits& limits) : programs_(programs), limits_(limits) {}
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  [[nodiscard]] gl::Programs& programs() const { return programs_; }
  [[nodiscard]] const DeviceLimits& limits() const { return limits_; }

  /// Issues them, and waits only to stay one submission ahead of `progress`. False if that cancelled them.
  bool run(const Steps& steps, const Progress& progress = {});

  [[nodiscard]] gl::BufferView view(const BufferRange& range) const;
  [[nodiscard]] std::span<const std::byte> mapped(const std::string& name) const {
    return buffer(name).mapped();
  }
  [[nodiscard]] std::size_t allocated_bytes() const;
  /// Of two buffers of one size. Nothing is copied.
  void swap_contents(const std::string& a, const std::string& b) {
    std::swap(buffers_.at(a).buffer, buffers_.at(b).buffer);
  }

  /// Off by default.
  void time_passes(bool on) { timing_ = on; }
  /// Of the passes since the last call.
  PassTimers take_timers() { return std::exchange(timers_, {}); }

 private:
  friend class BufferSet;

  struct Entry {
    const class BufferSet* owner = nullptr;
    gl::Buffer buffer;
    std::vector<std::byte> contents;
  };

  [[nodiscard]] const gl::Buffer& buffer(const std::string& name) const;
  void dispatch(const Pass& pass);

  gl::Programs& programs_;
  DeviceLimits limits_;
  std::map<std::string, Entry> buffers_;
  bool timing_ = false;
  PassTimers timers_;
};

/// Some of an executor's buffers, which go when it does.
class BufferSet {
 public:
  explicit BufferSet(Executor& executor) : executor_(executor) {}
  BufferSet(const BufferSet&) = delete;
  BufferSet& operator=(const BufferSet&) = delete;
  ~BufferSet() { release_all_but({}); }

  /// Makes it exactly these. A buffer whose name and size stay keeps its data.
  void assign(const std::vector<BufferSpec>& wanted);

 private:
  void release_all_but(const std::vector<BufferSpec>& wanted);

  Executor& executor_;
};

}  // namespace glbeam
