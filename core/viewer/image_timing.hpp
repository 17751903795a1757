#pragma once

#include <chrono>
#include <deque>

#include "core/viewer/viewer_status.hpp"

namespace glbeam {

/// Keeps the status's pass times, history and rate.
class ImageTiming {
 public:
  void record(ViewerStatus& status, const std::vector<PassTime>& passes, std::chrono::duration<double> took);
  /// So many were made but not shown, and count towards the rate.
  void skip(std::size_t images) { made_ += images; }
  /// The next image is other work, or follows a pause.
  void restart();

 private:
  struct Finished {
    std::chrono::steady_clock::time_point time;
    std::size_t number = 0;
  };

  std::deque<Finished> finished_;
  std::size_t made_ = 0;
};

}  // namespace glbeam
