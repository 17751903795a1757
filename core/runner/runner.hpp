#pragma once

#include <functional>
#include <future>
#include <memory>
#include <string>
#include <thread>

#include "core/gl/context.hpp"
#include "core/runner/pipeline_image.hpp"
#include "core/runner/runner_status.hpp"

namespace glbeam {

namespace render {
class Renderer;
}
class Pipeline;
class RunnerMailbox;

/// What a job may use while it runs on the GL thread.
struct Workbench {
  gl::Programs& programs;
  const DeviceLimits& limits;
  /// Configure it before use; the runner does the same afterwards.
  Pipeline& pipeline;
  /// Keeps the views alive during long work. False once the job is cancelled or the runner is ending.
  Progress progress;
  /// Gives the views a copy of an image, without waiting for the GPU. `passes` may be empty.
  std::function<void(PlaneTag tag, const PipelineImage& image, const std::vector<PassTime>& passes)> publish;
  /// The renderer that holds an image of the views; null if there is none. `progress` may replace it.
  std::function<render::Renderer*(ImageChoice image)> image;
};

struct RunnerOptions {
  /// Makes a context current on the calling thread for as long as `work` runs.
  using WithContext = std::function<void(const std::function<void(const gl::DeviceInfo&)>& work)>;

  WithContext with_context;
  gl::ProgramFolders folders;
  std::optional<std::size_t> gpu_memory;
  std::function<void()> on_change;  ///< Called on the GL thread after the status has changed. May be empty.
};

/// For a runner without a window.
RunnerOptions::WithContext headless_context(std::optional<int> device = std::nullopt);

/// One GL thread that beamforms a source and draws views of it. Any thread may call it. Calls return at once,
/// and newer ones cancel the work of older ones.
class Runner {
 public:
  /// Waits for the context, and throws what `with_context` throws.
  explicit Runner(RunnerOptions options);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner();

  [[nodiscard]] const gl::DeviceInfo& device() const { return device_; }
  [[nodiscard]] RunnerStatus status() const;

  /// The source and the settings replace the present ones only if it opens. A demo starts playing.
  void open(SourceSpec spec, Settings settings);
  void dismiss_open_error();

  /// Each view has its own display settings: those in here are neither used nor kept.
  void set_settings(Settings settings);
  [[nodiscard]] Settings settings() const;

  void set_views(std::vector<ViewRequest> views);
  /// Keeps a copy of an image for the views that choose the frozen one.
  void freeze(ImageChoice image);
  /// Automatic levels stay as the first image of a series set them, until this is called.
  void refresh_levels();

  struct Playback {
    bool playing = false;
    std::size_t index = 0;  ///< The image that is shown or on its way.
  };
  [[nodiscard]] Playback playback() const;
  void play(bool on);
  void set_playback_rate(double images_per_second);
  /// Pauses too.
  void seek(std::size_t index);

  /// Runs `job(Workbench&)` on the GL thread, in order with other jobs and between the source's images.
  /// `activity` is shown if it takes long. The future has what the job returns or throws.
  template <class Job>
  auto post(std::string activity, Job job) {
    using Result = decltype(job(std::declval<Workbench&>()));
    auto task = std::make_shared<std::packaged_task<Result(Workbench&)>>(std::move(job));
    auto result = task->get_future();
    enqueue(std::move(activity), [task](Workbench& bench) { (*task)(bench); });
    return result;
  }
  /// Makes the running job's `progress` return false.
  void cancel_job();

  /// Blocks until everything asked so far is done. That never happens while several images are playing.
  void wait_until_idle();

 private:
  void enqueue(std::string activity, std::function<void(Workbench&)> job);

  std::unique_ptr<RunnerMailbox> mailbox_;
  gl::DeviceInfo device_;
  std::thread thread_;
};

}  // namespace glbeam
