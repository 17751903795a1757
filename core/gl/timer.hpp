#pragma once

#include <chrono>

#include "core/gl/object.hpp"

namespace glbeam::gl {

/// The time that the GPU spends between `start` and `stop`. Timers may nest.
class Timer {
 public:
  /// A software renderer's timer queries read about zero, so there it finishes the work and reads the wall
  /// clock.
  explicit Timer(bool software);

  void start();
  void stop();
  /// Waits for the work.
  [[nodiscard]] double seconds() const;

 private:
  struct Stamp {
    Object query;
    std::chrono::steady_clock::time_point time;
  };

  void mark(Stamp& stamp) const;

  bool software_;
  Stamp start_;
  Stamp stop_;
};

}  // namespace glbeam::gl
