#pragma once

#include <chrono>
#include <deque>

#include "core/runner/runner_status.hpp"

namespace glbeam {

/// Keeps the status's pass times, history and rate.
class ImageTiming {
 public:
  void record(RunnerStatus& status, const std::vector<PassTime>& passes, std::chrono::duration<double> took);
  /// The next image is other work, or follows a pause.
  void restart();

 private:
  std::deque<std::chrono::steady_clock::time_point> finished_;
};

}  // namespace glbeam
