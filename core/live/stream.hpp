#pragma once

#include <chrono>
#include <deque>
#include <set>

#include "core/live/history.hpp"
#include "core/live/recorder.hpp"
#include "core/pipeline/pipeline.hpp"
#include "core/stages/front_end/frame_faults.hpp"

namespace glbeam::live {

/// The frames of one client of glbeam.h, and its images, on the server's GL thread. It gives what a file of
/// those frames would.
class Stream {
 public:
  Stream(gl::Programs& programs, const Budget& budget, History& history, std::size_t client)
      : pipeline_(programs, budget.limits),
        history_(history),
        most_unread_bytes_(budget.history_bytes),
        client_(client) {}

  /// Makes ready for `arrays`, which must stay until `compute` returns. Gives their range of `frames()`.
  Span take(const std::shared_ptr<const Setup>& setup, std::span<const std::byte> arrays);

  struct Newest {
    ImageShape shape;
    std::shared_ptr<const gl::Buffer> image;  ///< Null unless the push gave exactly one.
  };
  /// Every image that they complete. False if cancelled.
  bool compute(Newest& newest, const Progress& progress);

  /// Forgets kept frames and unread images.
  void restart();

  /// At most.
  [[nodiscard]] std::size_t unread_bytes() const { return unread_.size() * shape_.bytes(); }
  ImagesHeader read(std::span<std::byte> out);

  /// Waits for the GPU. `setup` may be newer than the frames.
  std::vector<std::string> take_notes(const Setup& setup);
  [[nodiscard]] Settings resolved_settings(const std::shared_ptr<const Setup>& setup) const;

  /// Of frames that the GPU has finished, at most once a second, for the server's log.
  std::vector<std::string> take_warnings();
  [[nodiscard]] bool owes_warnings() const;

  /// As it is beamformed: with the ensemble, if the push gave that.
  [[nodiscard]] const std::shared_ptr<const Setup>& setup() const { return in_use_; }
  [[nodiscard]] Source& frames() const;
  /// Negative, and the same only for frames that follow on from each other.
  [[nodiscard]] int run() const { return run_; }
  [[nodiscard]] Pipeline& pipeline() { return pipeline_; }
  [[nodiscard]] Recorder& recorder() { return recorder_; }

 private:
  class KeptFrames;

  /// On the host, or else in the history.
  struct Unread {
    std::vector<std::byte> values;
    std::size_t place = 0;
  };

  static int next_run();
  void forget();
  void configure(const std::shared_ptr<const Setup>& setup, std::size_t pushed_frames);
  void drop_old_images();
  void gather_faults(bool wait);

  Pipeline pipeline_;
  History& history_;
  std::size_t most_unread_bytes_;
  std::size_t client_;
  Recorder recorder_;

  std::shared_ptr<const Setup> asked_;
  std::shared_ptr<const Setup> in_use_;
  std::shared_ptr<KeptFrames> frames_;  ///< Null unless the pipeline is configured.
  std::size_t groups_done_ = 0;         ///< Of those frames.
  std::size_t frames_before_ = 0;       ///< From the restart to the first of those.
  std::size_t frames_taken_ = 0;
  std::size_t latest_push_ = 0;  ///< In frames.
  int run_ = next_run();

  ImageShape shape_;
  std::deque<Unread> unread_;
  std::size_t images_done_ = 0;

  FrameFaults faults_;
  std::chrono::steady_clock::time_point next_warning_;
  std::vector<std::string> untold_warnings_;
  std::vector<std::string> unlogged_warnings_;
  std::set<std::string> told_notes_;
};

}  // namespace glbeam::live
