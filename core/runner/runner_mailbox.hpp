// All that the GL thread shares with other threads.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "core/runner/runner.hpp"
#include "core/runner/source_loader.hpp"

namespace glbeam {

using RunnerClock = std::chrono::steady_clock;

/// What the runner's callers want now.
struct RunnerOrders {
  Settings settings;
  Runner::Playback playback;
  double playback_rate = 30;
  std::vector<ViewRequest> views;
  std::optional<SourceOrder> open;
  std::optional<LoadedSource> loaded;
  std::optional<ImageChoice> freeze;
  bool refresh_levels = false;
  bool dismiss_open_error = false;
  bool cancel_job = false;
  bool stop = false;
};

struct RunnerJob {
  std::string activity;
  std::function<void(Workbench&)> run;
};

class RunnerMailbox {
 public:
  /// Changes the orders, and wakes the GL thread.
  void send(const std::function<void(RunnerOrders&)>& change);
  void send(RunnerJob job);
  [[nodiscard]] RunnerOrders orders() const;
  [[nodiscard]] RunnerStatus status() const;
  void wait_until_idle();

  // For the GL thread.

  /// The orders as they are; `take` may clear those that it deals with.
  RunnerOrders receive(const std::function<void(RunnerOrders&)>& take);
  std::deque<RunnerJob> take_jobs();
  void report(const RunnerStatus& status);
  /// Until something is sent that was not there when the last `sleep` ended, or until `deadline`.
  void sleep(std::optional<RunnerClock::time_point> deadline, bool idle);

 private:
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  RunnerOrders orders_;
  std::deque<RunnerJob> jobs_;
  RunnerStatus status_;
  bool unread_ = false;
  bool idle_ = false;
};

}  // namespace glbeam
