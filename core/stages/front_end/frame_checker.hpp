#pragma once

#include <array>
#include <vector>

#include "core/gl/fence.hpp"
#include "core/graph/executor.hpp"
#include "generated/front_end.hpp"

namespace glbeam {

// What the passes of a run learn of each frame.
inline const BufferRange frame_peaks{"frame peaks"};
inline const BufferRange frame_histograms{"histograms"};
inline const BufferRange image_levels{"image levels"};

struct FrameCheck {
  std::size_t frame = 0;  ///< Of the source.
  unsigned faults = 0;    ///< Of `fault_bit`.
};

constexpr unsigned fault_bit(Fault fault) { return 1U << static_cast<unsigned>(fault); }

/// Holds those buffers, and brings the faults that they show to the host. Neither side waits for the other.
class FrameChecker {
 public:
  explicit FrameChecker(Executor& executor) : executor_(executor), buffers_(executor) {}

  void configure(int frames, bool floats);

  void begin_run();
  /// The run's first `count` frames were the source's from `first` on.
  void end_run(std::size_t first, int count);

  /// Of the runs that the GPU has finished since the last call, oldest first; with `wait`, of all.
  std::vector<FrameCheck> take(bool wait);
  /// Whether it may yet have some.
  [[nodiscard]] bool has_pending() const { return collected_ < issued_ || !checks_.empty(); }
  /// Drops the checks of the runs so far.
  void forget();

 private:
  struct Run {
    std::size_t first = 0;
    int count = 0;
  };

  void check_and_clear();
  void collect(bool wait);

  Executor& executor_;
  BufferSet buffers_;
  int frames_ = 0;
  bool floats_ = false;
  bool is_clear_ = false;  ///< Not after a run that was cancelled.
  std::array<Run, 32> runs_;
  /// A fence for every run would slow short ones, so one serves all the runs before `fenced_`.
  gl::Fence fence_;
  std::size_t fenced_ = 0;
  std::size_t issued_ = 0;
  std::size_t collected_ = 0;
  std::vector<FrameCheck> checks_;
};

}  // namespace glbeam
