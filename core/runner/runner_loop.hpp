#pragma once

#include <thread>

#include "core/runner/gallery.hpp"
#include "core/runner/image_timing.hpp"
#include "core/runner/pipeline.hpp"
#include "core/runner/runner_mailbox.hpp"

namespace glbeam {

/// The runner's GL thread.
class RunnerLoop {
 public:
  RunnerLoop(RunnerMailbox& mailbox, const RunnerOptions& options, const DeviceLimits& limits);

  /// Until it is told to stop.
  void run();

 private:
  /// One image of the present source.
  struct Work {
    Settings settings;
    std::size_t index = 0;
    bool operator==(const Work&) const = default;
  };

  /// Does the most urgent piece of work. False if there is none for now.
  bool step();
  void sleep();
  /// Asks after the source's check of its files, which goes on in the background.
  void verify_source();

  /// What must go on during long work too: new orders, changed shaders and drawing.
  void attend();
  void reload_shaders();
  void draw();
  void report();
  /// Runs `work`. False if it threw, and then `error` says why.
  bool attempt(std::string& error, const std::function<void()>& work);
  /// A Progress that attends to the views, and cancels once `obsolete` is true.
  Progress progress(std::string activity, std::function<bool()> obsolete);

  void tend_source();
  void start_loading(SourceOrder order);
  void adopt(const LoadedSource& loaded);
  void run_jobs();

  [[nodiscard]] bool source_ready() const;
  [[nodiscard]] bool image_outdated() const;
  [[nodiscard]] bool playing() const;
  void configure(const Settings& settings);
  void compute_image();
  [[nodiscard]] std::vector<Gallery::Detail> details_to_compute(bool only_quick);
  void compute_detail(const Gallery::Detail& detail);
  void advance();

  RunnerMailbox& mailbox_;
  const RunnerOptions& options_;
  DeviceLimits limits_;
  gl::Programs programs_;
  Pipeline pipeline_;
  Gallery gallery_;
  ImageTiming timing_;
  RunnerOrders orders_;
  RunnerStatus status_;
  std::string image_error_;
  std::string view_error_;
  std::string damage_;  ///< Of `verified_source_`. It stays, since any of its images may be wrong.
  std::weak_ptr<Source> verified_source_;
  bool verifying_ = false;

  LoadedSource opened_;
  std::optional<LoadedSource> failed_reopening_;
  bool loading_ = false;
  bool first_image_ = true;

  std::optional<Settings> configured_;  ///< What the pipeline is set up for, on the source's own grid.
  std::optional<Work> done_;            ///< Also if it failed.
  std::optional<Settings> levels_for_;
  double seconds_per_voxel_ = 0;

  RunnerClock::time_point next_image_;
  RunnerClock::time_point next_draw_;
  RunnerClock::time_point next_shader_check_;
  RunnerClock::time_point views_at_rest_;

  std::jthread loader_;
};

}  // namespace glbeam
