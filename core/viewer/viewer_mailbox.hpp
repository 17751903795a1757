// All that the GL thread shares with other threads.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "core/viewer/source_loader.hpp"
#include "core/viewer/viewer.hpp"

namespace glbeam {

using ViewerClock = std::chrono::steady_clock;

/// What the viewer's callers want now.
struct ViewerRequests {
  Settings settings;
  Viewer::Playback playback;
  double playback_rate = 30;
  std::vector<ViewRequest> views;
  std::optional<SourceRequest> open;
  std::optional<LoadedSource> loaded;
  std::array<std::shared_ptr<const LiveFrames>, plane_tag_count> live;  ///< The newest of each tag.
  std::optional<ImageChoice> freeze;
  bool refresh_levels = false;
  bool restart_map = false;
  bool dismiss_open_error = false;
  bool cancel_job = false;
  bool stop = false;
};

struct ViewerJob {
  std::string activity;
  std::function<void(JobContext&)> run;
};

class ViewerMailbox {
 public:
  /// Changes the requests, and wakes the GL thread.
  void send(const std::function<void(ViewerRequests&)>& change);
  void send(ViewerJob job);
  [[nodiscard]] ViewerRequests requests() const;
  [[nodiscard]] ViewerStatus status() const;
  void wait_until_idle();

  // For the GL thread.

  /// The requests as they are; `take` may clear those that it deals with.
  ViewerRequests receive(const std::function<void(ViewerRequests&)>& take);
  std::deque<ViewerJob> take_jobs();
  void report(const ViewerStatus& status);
  /// Until something is sent that was not there when the last `sleep` ended, or until `deadline`.
  void sleep(std::optional<ViewerClock::time_point> deadline, bool idle);

 private:
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  ViewerRequests requests_;
  std::deque<ViewerJob> jobs_;
  ViewerStatus status_;
  bool unread_ = false;
  bool idle_ = false;
};

}  // namespace glbeam
