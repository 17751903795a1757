#pragma once

#include <functional>
#include <memory>

#include "core/engine/frame_average.hpp"
#include "core/model/doppler.hpp"
#include "core/model/focus_search.hpp"
#include "core/runner/frame_beamformer.hpp"
#include "core/runner/frame_faults.hpp"
#include "core/runner/pipeline_image.hpp"

namespace glbeam {

class EnsembleImages;

/// From a source and the settings to images, on the calling thread, whose GL context must be current.
/// The window, `capture`, the live server and Python all compute through this.
class Pipeline {
 public:
  using ImageSink = std::function<void(std::size_t index, const PipelineImage&)>;

  Pipeline(gl::Programs& programs, const DeviceLimits& limits);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  /// Compiles only if the shape of the work changed. `grid`, if given, replaces the axes of the settings.
  /// Throws an InputError, and then stays as it was, if the settings do not suit the source.
  void configure(std::shared_ptr<Source> source, const Settings& settings,
                 const std::optional<Grid>& grid = std::nullopt);

  [[nodiscard]] const Recipe& recipe() const { return recipe_; }
  [[nodiscard]] ImageShape shape() const { return {recipe_.grid, quantity_of(settings_.doppler.mode)}; }
  [[nodiscard]] Engine& engine() { return beamformer_.engine(); }
  /// With the automatic choices written in, and the sound speed once autofocus has run.
  [[nodiscard]] Settings resolved_settings() const;
  /// What the user should be told of the settings.
  [[nodiscard]] std::vector<std::string> notes() const;
  /// What is probably wrong with the images since `configure`, with their frames. Waits for the GPU.
  [[nodiscard]] std::vector<std::string> warnings();

  /// How many images the frames that the settings select give.
  [[nodiscard]] std::size_t image_count() const { return selection_.image_count(); }

  /// How many of them a data output holds: of a demo, only the first frame's or ensemble's unless asked.
  [[nodiscard]] std::size_t written_count(bool demo) const {
    return demo && !settings_.source.frames ? selection_.images_per_group : image_count();
  }
  /// The source's frames that image `index` is made from.
  [[nodiscard]] Span frames_of(std::size_t index) const { return selection_.frames_of(index); }

  /// One image, valid until the next call; nothing if `progress` cancelled it. Plain B-mode does not wait for
  /// the GPU. Frames that are still on the GPU are not read again, unless `forget_frames` was called.
  std::optional<PipelineImage> compute(std::size_t index, const Progress& progress = {});

  /// Images 0 to `count` - 1 in order, in batches where that is faster. Then it has the source verified, so
  /// the images are good only once it returns true; false if cancelled.
  bool compute_series(std::size_t count, const ImageSink& sink, const Progress& progress = {});
  /// Gives the engine the plan that `compute_series` would, and computes nothing.
  void plan_series(std::size_t count);

  /// The source's frames have new contents, as a live one's do. The sound speed that autofocus found stays.
  void forget_frames();

  /// Runs the autofocus that the settings ask for, on their first frame; computing does so by itself. False
  /// if cancelled.
  bool autofocus(const Progress& progress = {});
  /// Null until that has run.
  [[nodiscard]] const FocusCurve* focus_curve() const { return is_focused_ ? &focus_.curve : nullptr; }

  /// Of the latest image's ensemble, falling; none unless its clutter filter was the SVD.
  [[nodiscard]] std::vector<double> singular_values() const;

  /// From now on, for `take_pass_times`.
  void time_passes() { timing_ = true; }
  /// Of the latest `compute` or `compute_series`, over all its batches and tiles. Waits for the GPU.
  std::vector<PassTime> take_pass_times();

 private:
  /// The latest autofocus, and what it was for.
  struct Focus {
    std::weak_ptr<Source> source;
    BeamformSettings settings;
    Grid grid;
    std::size_t frame = 0;
    FocusCurve curve;
  };

  /// The GPU memory that the frames of an average leave.
  [[nodiscard]] std::size_t beamforming_bytes(const Grid& grid, int average) const;
  [[nodiscard]] double center_frequency() const;
  bool prepare(const Progress& progress);
  std::optional<PipelineImage> compute_average(std::size_t index, const Progress& progress);
  EnsembleImages& ensembles(int frames_ahead);
  bool compute_frame_series(std::size_t count, const ImageSink& sink, const Progress& progress);
  bool compute_ensemble_series(std::size_t count, const ImageSink& sink, const Progress& progress);

  gl::Programs& programs_;
  DeviceLimits limits_;
  FrameBeamformer beamformer_;
  bool beamformer_has_recipe_ = false;  ///< Autofocus gives it others.
  bool timing_ = false;

  std::shared_ptr<Source> source_;
  Settings settings_;
  FrameSelection selection_;
  Recipe recipe_;
  std::optional<DopplerRecipe> doppler_;

  FrameAverage average_;
  std::optional<std::size_t> averaged_;  ///< The image whose frames `average_` holds.
  std::unique_ptr<EnsembleImages> ensembles_;
  Focus focus_;
  bool is_focused_ = false;
  FrameFaults faults_;
};

}  // namespace glbeam
