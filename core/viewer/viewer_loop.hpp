#pragma once

#include <thread>

#include "core/pipeline/pipeline.hpp"
#include "core/viewer/image_timing.hpp"
#include "core/viewer/live_map.hpp"
#include "core/viewer/stage_watcher.hpp"
#include "core/viewer/view_cache.hpp"
#include "core/viewer/viewer_mailbox.hpp"

namespace glbeam {

/// The viewer's GL thread.
class ViewerLoop {
 public:
  ViewerLoop(ViewerMailbox& mailbox, const ViewerOptions& options, gl::Programs& programs,
             const DeviceLimits& limits);

  /// Until it is told to stop. Faults go to the status.
  void run();

 private:
  /// One image of the present source.
  struct Work {
    Settings settings;
    std::size_t index = 0;
    bool operator==(const Work&) const = default;
  };

  /// Lets go of its source and its memory.
  void renew_pipeline(const DeviceLimits& limits);
  /// Does the most urgent piece of work. False if there is none for now.
  bool step();
  void sleep();
  /// Asks after the source's check of its files, which goes on in the background.
  void verify_source();

  /// What must go on during long work too: new requests, changed shaders and drawing.
  void poll();
  [[nodiscard]] bool watches_files() const;
  void reload_shaders();
  void reload_stages();
  void freeze(ImageChoice image);
  void draw();
  void report();
  /// Runs `work`. False if it threw, and then `error` says why.
  bool attempt(std::string& error, const std::function<void()>& work);
  /// A Progress that attends to the views, and cancels once `obsolete` is true.
  Progress progress(std::string activity, std::function<bool()> obsolete);

  void update_source();
  void start_loading(SourceRequest order);
  void adopt(const LoadedSource& loaded);
  void run_jobs();

  [[nodiscard]] bool source_ready() const;
  [[nodiscard]] bool image_outdated() const;
  [[nodiscard]] bool playing() const;
  /// Whether the next image will soon follow.
  [[nodiscard]] bool moving() const { return playing() || ViewerClock::now() < live_until_; }
  void compute_image();
  /// Computes that image, or the last if there are fewer, into `place`. False if it was cancelled.
  bool show(ImageOrigin origin, ImageChoice place, const std::function<bool()>& obsolete);
  void describe(const ImageOrigin& origin);
  void note_new_image(const Settings& settings, const std::vector<PassTime>& passes, std::size_t voxels);
  void finish_image(bool finished);
  [[nodiscard]] std::vector<ViewCache::Detail> details_to_compute(bool only_quick);
  void compute_detail(const ViewCache::Detail& detail);
  void advance();

  /// The oldest of the newest frames of each tag that are not shown yet; null if all are.
  [[nodiscard]] std::shared_ptr<const LiveFrames> outdated_live() const;
  /// What the client has changed changes in the settings; the user's other changes stay.
  void follow_client(const std::shared_ptr<const Settings>& chosen);
  void show_live(const LiveFrames& frames);
  void close_source();
  /// Leaves most of the GPU's time to a scanner that needs it.
  void give_way();

  /// For the next image of the source, if that is a map of tracks: one ensemble more than it shows.
  [[nodiscard]] std::optional<Span> next_map_groups() const;
  void note_map_growth(ImageOrigin& origin);
  /// False if it was cancelled.
  bool show_live_map(const LiveFrames& frames, const DeviceLimits& limits);
  void drop_live_maps();
  void restart_live_maps();

  ViewerMailbox& mailbox_;
  const ViewerOptions& options_;
  DeviceLimits limits_;
  gl::Programs& programs_;
  std::unique_ptr<Pipeline> pipeline_;
  ViewCache views_;
  ImageTiming timing_;
  ViewerRequests requests_;
  ViewerStatus status_;
  StageWatcher stage_watcher_;
  std::string image_error_;
  std::string live_error_;
  std::string view_error_;
  std::string damage_;  ///< Of `verified_source_`. It stays, since any of its images may be wrong.
  std::weak_ptr<Source> verified_source_;
  bool verifying_ = false;

  LoadedSource opened_;
  std::optional<LoadedSource> failed_reopening_;
  bool loading_ = false;
  bool first_image_ = true;
  bool shaders_changed_ = false;  ///< The pipeline is told only between runs.

  BeamformSettings client_settings_;  ///< For `opened_`, if that holds a scanner's frames.
  /// For each tag, the frame's number as its index.
  std::array<std::optional<Work>, plane_tag_count> live_done_;
  Settings clients_view_ = window_defaults();  ///< With these, the client's own image is shown.
  std::size_t next_live_number_ = 0;
  std::shared_ptr<const std::atomic<int>> live_queued_;

  std::array<std::optional<LiveMap>, plane_tag_count> live_maps_;
  bool restarts_maps_ = false;  ///< They are told only between runs.
  std::size_t map_groups_ = 0;  ///< In the source's map.
  bool map_grows_ = false;

  /// What the pipeline is set up for, on the source's own grid.
  std::optional<std::pair<std::shared_ptr<Source>, Settings>> configured_;
  /// What the status describes.
  std::optional<std::pair<const Acquisition*, Settings>> described_;
  std::optional<Work> done_;  ///< Also if it failed.
  std::optional<Settings> levels_for_;
  double seconds_per_voxel_ = 0;

  ViewerClock::time_point work_start_;
  ViewerClock::time_point gave_way_;
  ViewerClock::time_point next_live_;
  ViewerClock::time_point live_until_;
  ViewerClock::time_point next_image_;
  ViewerClock::time_point next_draw_;
  ViewerClock::time_point next_shader_check_;
  ViewerClock::time_point views_at_rest_;

  std::jthread loader_;
};

}  // namespace glbeam
