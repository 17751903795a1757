#pragma once

#include <chrono>
#include <deque>
#include <map>

#include "core/live/history.hpp"
#include "core/live/setup.hpp"
#include "core/runner/pipeline.hpp"

namespace glbeam::live {

/// A frame that has been accepted.
struct Frame {
  std::shared_ptr<const Setup> setup;
  std::span<const std::byte> samples;
  std::uint32_t block = 0;
  std::uint32_t tag = 0;
  std::size_t client = 0;
  std::chrono::steady_clock::time_point arrived;
};

/// All that a server keeps on the GL thread.
class Processor {
 public:
  Processor(gl::Programs& programs, const Budget& budget);

  /// Reads the samples and issues the work. The image is valid until the next call; nothing if cancelled.
  std::optional<DeviceImage> process(const Frame& frame, const Progress& progress);

  [[nodiscard]] const History& history() const { return history_; }
  /// Of the frame before the latest, unless `timings` has been called since.
  [[nodiscard]] const std::vector<PassTime>& passes() const { return passes_; }
  /// Waits for the GPU.
  const BeamformerComputeStatsTable& timings();

  /// Of the frames that the GPU has finished, counted from 0. After a burst it gathers them for a second, so
  /// that a lasting fault does not flood the log.
  std::vector<std::string> take_warnings();
  /// Whether it may yet have some, with no further frame.
  [[nodiscard]] bool owes_warnings() const;

 private:
  class BlockSource;

  struct Lane {
    Lane(gl::Programs& programs, const DeviceLimits& limits) : pipeline(programs, limits) {}

    Pipeline pipeline;
    std::shared_ptr<const Setup> setup;
    std::shared_ptr<BlockSource> source;
    std::deque<std::size_t> unchecked;  ///< The numbers of its frames.
  };

  Lane& lane_for(const Frame& frame);
  void collect_times();
  void collect_checks(bool wait);

  gl::Programs& programs_;
  Budget budget_;
  std::map<std::uint32_t, Lane> lanes_;                                       ///< By block.
  std::map<std::pair<std::uint32_t, std::uint32_t>, FrameAverage> averages_;  ///< By block and tag.
  History history_;
  Lane* untimed_ = nullptr;  ///< Whose latest run is not in the table yet.
  std::vector<PassTime> passes_;
  BeamformerComputeStatsTable table_{};
  std::size_t frames_ = 0;
  std::chrono::steady_clock::time_point last_arrival_;
  FrameFaults faults_;
  std::chrono::steady_clock::time_point next_warning_;
};

}  // namespace glbeam::live
