#pragma once

#include <array>
#include <vector>

#include "core/gl/buffer.hpp"
#include "core/gl/fence.hpp"
#include "core/gl/programs.hpp"
#include "generated/pipeline.hpp"

namespace glbeam {

struct FrameCheck {
  std::size_t frame = 0;  ///< Of the source.
  unsigned faults = 0;    ///< Of `fault_bit`.
};

constexpr unsigned fault_bit(Fault fault) { return 1U << static_cast<unsigned>(fault); }

/// Holds what the passes of a run learn of each frame, and brings the faults among that to the host. Neither
/// side waits for the other.
class FrameChecker {
 public:
  explicit FrameChecker(gl::Programs& programs) : programs_(programs) {}

  void configure(int frames, bool floats);
  [[nodiscard]] gl::BufferView peaks() const { return peaks_.view(); }
  [[nodiscard]] gl::BufferView marks() const { return marks_.view(); }
  [[nodiscard]] gl::BufferView histograms() const { return histograms_.view(); }

  void begin_run();
  /// The run's first `count` frames were the source's from `first` on.
  void end_run(std::size_t first, int count);

  /// Of the runs that the GPU has finished since the last call, oldest first; with `wait`, of all.
  std::vector<FrameCheck> take(bool wait);
  /// Drops the checks of the runs so far.
  void forget();

 private:
  struct Run {
    std::size_t first = 0;
    int count = 0;
  };

  void check_and_clear();
  void collect(bool wait);

  gl::Programs& programs_;
  int frames_ = 0;
  bool floats_ = false;
  gl::Buffer peaks_, histograms_, marks_;
  bool is_clear_ = false;  ///< Not after a run that was cancelled.
  std::array<Run, 32> runs_;
  gl::Buffer faults_;  ///< Of each frame of each of those runs.
  /// A fence for every run would slow short ones, so one serves all the runs before `fenced_`.
  gl::Fence fence_;
  std::size_t fenced_ = 0;
  std::size_t issued_ = 0;
  std::size_t collected_ = 0;
  std::vector<FrameCheck> checks_;
};

}  // namespace glbeam
