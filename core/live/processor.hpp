#pragma once

#include <chrono>
#include <map>

#include "core/live/stream.hpp"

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

/// Makes the clients' images, on the server's GL thread, with a pipeline for each parameter block and
/// each stream.
class Processor {
 public:
  Processor(gl::Programs& programs, const Budget& budget)
      : programs_(programs), budget_(budget), history_(budget.history_bytes) {}

  struct Processed {
    std::size_t number = 0;
    ImageShape shape;
    std::shared_ptr<const gl::Buffer> image;
    gl::Fence done;
    Algorithm algorithm = Algorithm::direct;
    std::vector<std::string> notes;  ///< That are new.
  };
  /// Reads the samples and issues the work. Nothing if cancelled.
  std::optional<Processed> process(const Frame& frame, const Progress& progress);

  Stream& stream_of(std::size_t client);
  void end_stream(std::size_t client);
  /// Has the other pipelines let go of their memory, if `own` could not have `bytes` beside them.
  void make_room(Pipeline& own, std::size_t bytes);
  /// Takes its timers, and gives the number of the frame or push that they are of.
  std::size_t count_work(Pipeline& pipeline, bool demodulates, std::chrono::steady_clock::time_point arrived);

  [[nodiscard]] const History& history() const { return history_; }
  /// With all that the history may take.
  [[nodiscard]] std::size_t gpu_bytes();
  /// Of the frame before the latest, so that the GPU has work while this waits.
  [[nodiscard]] std::vector<PassTime> earlier_passes();
  /// Waits for the GPU.
  BeamformerComputeStatsTable timings();

  /// Of the frames that the GPU has finished, counted from 0. After a burst it gathers them for a second, so
  /// that a lasting fault does not flood the log.
  std::vector<std::string> take_warnings();
  /// Whether it may yet have some, with no further frame.
  [[nodiscard]] bool owes_warnings() const;

 private:
  class BlockSource;

  struct BlockPipeline {
    BlockPipeline(gl::Programs& programs, const DeviceLimits& limits) : pipeline(programs, limits) {}

    Pipeline pipeline;
    std::shared_ptr<BlockSource> source;  ///< Null unless it is configured.
  };
  struct Timed {
    PassTimers timers;
    bool demodulates = false;
    float interval = 0;  ///< Since the frame before, in seconds.
  };

  std::vector<Pipeline*> pipelines();
  BlockPipeline& pipeline_for(const Frame& frame);
  void note_on_sum(const Pipeline& pipeline);
  void collect_checks(bool wait);

  gl::Programs& programs_;
  Budget budget_;
  std::map<std::uint32_t, BlockPipeline> blocks_;
  History history_;
  std::map<std::size_t, Stream> streams_;  ///< By client.
  std::vector<std::string> last_words_;    ///< The warnings of those that have ended.
  std::array<Timed, std::extent_v<decltype(BeamformerComputeStatsTable::rf_time_deltas)>>
      timed_;  ///< A ring.
  std::size_t frames_ = 0;
  std::chrono::steady_clock::time_point last_arrival_;
  std::vector<std::string> notes_;
  bool has_noted_sum_ = false;
  FrameFaults faults_;
  std::chrono::steady_clock::time_point next_warning_;
};

}  // namespace glbeam::live
