#pragma once

#include "core/graph/stage.hpp"
#include "core/pipeline/pipeline_image.hpp"
#include "core/settings/image_times.hpp"

namespace glbeam {

class BeamformStage;
class UlmStage;

/// From a source and the settings to images, on the calling thread, whose GL context must be current.
/// The window, `capture`, the live server and Python all compute through this.
class Pipeline {
 public:
  using ImageSink = std::function<void(std::size_t index, const PipelineImage&)>;

  Pipeline(gl::Programs& programs, const DeviceLimits& limits) : executor_(programs, limits) {}

  /// Compiles only if the shape of the work changed. `grid`, if given, replaces the axes of the settings.
  /// Throws an InputError, and then stays as it was, if the settings do not suit the source.
  void configure(std::shared_ptr<Source> source, const Settings& settings,
                 const std::optional<Grid>& grid = std::nullopt);

  [[nodiscard]] const Recipe& recipe() const { return job_.recipe; }
  [[nodiscard]] ImageShape shape() const { return last().shape(); }
  [[nodiscard]] Executor& executor() { return executor_; }
  [[nodiscard]] BeamformStage& beamformer() const;
  /// Only in the mode ulm.
  [[nodiscard]] UlmStage& localizer() const;
  /// Direct or factorized.
  [[nodiscard]] Algorithm algorithm() const;
  /// With the automatic choices written in, and what searches have found.
  [[nodiscard]] Settings resolved_settings() const;
  /// Of the settings, and of the images since those changed. Waits for the GPU.
  [[nodiscard]] Report report();

  [[nodiscard]] const FrameSelection& selection() const { return job_.selection; }
  /// How many images the frames that the settings select give.
  [[nodiscard]] std::size_t image_count() const { return job_.selection.image_count(); }
  /// How many of them a data output holds: of a demo, only the first frame's or ensemble's unless asked.
  [[nodiscard]] std::size_t written_count(bool demo) const {
    return demo && !job_.settings.source.frames && !job_.selection.gathered ? job_.selection.images_per_group
                                                                            : image_count();
  }
  /// With `per_transmit`, how many images in a row belong to one frame.
  [[nodiscard]] std::optional<std::size_t> transmit_count() const {
    if (!job_.settings.beamform.per_transmit) return std::nullopt;
    return job_.selection.images_per_group;
  }
  /// Of the first so many images.
  [[nodiscard]] ImageTimes times(std::size_t images) const;
  /// The source's frames that image `index` is made from.
  [[nodiscard]] Span frames_of(std::size_t index) const { return job_.selection.frames_of(index); }

  /// One image, valid until the next call; nothing if `progress` cancelled it. Plain B-mode does not wait for
  /// the GPU. What a stage has kept is not computed again, unless `forget_frames` was called. `stream` and
  /// `groups` are as in a Request.
  std::optional<PipelineImage> compute(std::size_t index, const Progress& progress = {},
                                       std::optional<int> stream = {}, std::optional<Span> groups = {});

  /// `count` images from `first` in order, in batches where that is faster. Then it has the source verified,
  /// so the images are good only once it returns true; false if cancelled.
  bool compute_series(std::size_t count, const ImageSink& sink, const Progress& progress = {},
                      std::size_t first = 0);
  /// Plans as `compute_series` would, and computes nothing.
  void plan_series(std::size_t count) { last().plan(request(0, count)); }

  /// The delayed channels of one of the source's frames, as [voxel of `grid`][receiver of the acquisition's
  /// ReceiverList]. Unless `weighted`, every receiver counts in full. `event` keeps one decoded event.
  struct ChannelChoice {
    std::size_t frame = 0;
    Grid grid;
    bool weighted = true;
    std::optional<int> event;
  };
  bool read_channels(const ChannelChoice& choice, std::span<std::complex<float>> values,
                     const Progress& progress = {});

  /// The source's frames have new contents, or the shaders do. What searches have found stays.
  void forget_frames();

  /// Frees the memory of delay-and-sum, until it is next needed.
  void release();

  /// Lets the stages find what they need, as autofocus does; computing does so by itself. False if cancelled.
  bool prepare(const Progress& progress = {});

 private:
  [[nodiscard]] Stage& last() const { return *stages_.back().second; }
  [[nodiscard]] Request request(std::size_t first, std::size_t count) const;
  void apply(Job job);
  [[nodiscard]] PipelineImage image_of(const Batch& batch, int index) const;

  Executor executor_;
  std::vector<std::pair<std::string, std::unique_ptr<Stage>>> stages_;
  Job asked_;
  Job job_;  ///< As the stages have adjusted that.
};

}  // namespace glbeam
