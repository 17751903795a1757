#pragma once

#include <functional>
#include <future>
#include <memory>
#include <string>

#include "core/pipeline/gl_thread.hpp"
#include "core/viewer/live_frames.hpp"
#include "core/viewer/viewer_status.hpp"

namespace glbeam {

namespace render {
class Renderer;
}
class Pipeline;
class ViewerMailbox;

/// What a job may use while it runs on the GL thread.
struct JobContext {
  /// Configure it before use; the viewer does the same afterwards.
  Pipeline& pipeline;
  /// Keeps the views alive during long work. False once the job is cancelled or the viewer is ending.
  Progress progress;
  /// The renderer that holds an image of the views; null if there is none. `progress` may replace it.
  std::function<render::Renderer*(ImageChoice image)> image;
};

struct ViewerOptions {
  GpuOptions gpu;
  std::function<void()> on_change;  ///< Called on the GL thread after the status has changed. May be empty.
};

/// One GL thread that beamforms a source and draws views of it. Any thread may call it. Calls return at once,
/// and newer ones cancel the work of older ones.
class Viewer {
 public:
  /// Waits for the context, and throws what `with_context` throws.
  explicit Viewer(ViewerOptions options);
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;
  ~Viewer();

  [[nodiscard]] const gl::DeviceInfo& device() const { return thread_.device(); }
  [[nodiscard]] ViewerStatus status() const;

  /// The source and the settings replace the present ones only if it opens. A demo starts playing.
  void open(SourceSpec spec, Settings settings);
  void dismiss_open_error();

  /// Takes the place of any source that was opened. Frames that the viewer has no time for are passed over.
  void show_live(LiveFrames frames);

  /// Each view has its own display settings: those in here are neither used nor kept.
  void set_settings(Settings settings);
  [[nodiscard]] Settings settings() const;

  void set_views(std::vector<ViewRequest> views);
  /// Keeps a copy of an image for the views that choose the frozen one. The frames of a live one then
  /// become the source, whose images go to those views.
  void freeze(ImageChoice image);
  /// Automatic levels stay as the first image of a series set them, until this is called.
  void refresh_levels();
  /// Empties the map of tracks that a scanner's frames have built.
  void restart_map();

  struct Playback {
    bool playing = false;
    std::size_t index = 0;  ///< The image that is shown or on its way.
  };
  [[nodiscard]] Playback playback() const;
  void play(bool on);
  void set_playback_rate(double images_per_second);
  /// Pauses too.
  void seek(std::size_t index);

  /// Runs `job(JobContext&)` on the GL thread, in order with other jobs and between the source's images.
  /// `activity` is shown if it takes long. The future has what the job returns or throws.
  template <class Work>
  auto post(std::string activity, Work job) {
    using Result = decltype(job(std::declval<JobContext&>()));
    auto task = std::make_shared<std::packaged_task<Result(JobContext&)>>(std::move(job));
    auto result = task->get_future();
    enqueue(std::move(activity), [task](JobContext& context) { (*task)(context); });
    return result;
  }
  /// Makes the running job's `progress` return false.
  void cancel_job();

  /// Blocks until everything asked so far is done. That never happens while several images are playing.
  void wait_until_idle();

 private:
  void enqueue(std::string activity, std::function<void(JobContext&)> job);

  std::unique_ptr<ViewerMailbox> mailbox_;
  GlThread thread_;
};

}  // namespace glbeam
