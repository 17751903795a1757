#pragma once

#include <functional>
#include <memory>

#include "core/engine/engine.hpp"
#include "core/engine/frame_average.hpp"
#include "core/model/settings.hpp"
#include "core/model/source.hpp"

namespace glbeam {

/// From a source and the settings to images, on the calling thread, whose GL context must be current.
/// The window, `capture`, the live server and Python all compute through this.
class Pipeline {
 public:
  Pipeline(gl::Programs& programs, const DeviceLimits& limits);

  /// Compiles only if the shape of the work changed. `grid`, if given, replaces the axes of the settings.
  /// Throws an InputError, and then stays as it was, if the settings do not suit the source.
  void configure(std::shared_ptr<Source> source, const Settings& settings,
                 const std::optional<Grid>& grid = std::nullopt);

  [[nodiscard]] const Recipe& recipe() const { return recipe_; }
  [[nodiscard]] ImageShape shape() const { return {recipe_.grid}; }
  [[nodiscard]] Engine& engine() { return engine_; }

  /// How many images the frames that the settings select give.
  [[nodiscard]] std::size_t image_count() const;

  /// The source's frames that image `index` is made from.
  [[nodiscard]] Span frames_of(std::size_t index) const;

  /// One image, valid until the next call; nothing if `progress` cancelled it. It does not wait for the GPU.
  /// A frame that is still on the GPU is not read again, unless `forget_frames` was called.
  std::optional<DeviceImage> compute(std::size_t index, const Progress& progress = {});

  /// The source's frames have new contents, as a live one's do.
  void forget_frames();

  /// Images 0 to `count` - 1 in order, in batches where that is faster.
  void compute_series(std::size_t count,
                      const std::function<void(std::size_t index, const DeviceImage&)>& sink,
                      const Progress& progress = {});

 private:
  struct FrameRange {
    std::size_t first = 0;
    int count = 0;
    bool operator==(const FrameRange&) const = default;
  };

  void plan_for(std::size_t frames);
  bool beamform(FrameRange frames, const Progress& progress);

  Engine engine_;
  FrameAverage average_;
  std::shared_ptr<Source> source_;
  Settings settings_;
  Recipe recipe_;
  std::size_t first_frame_ = 0;
  std::size_t frame_count_ = 0;
  std::size_t planned_frames_ = 0;
  std::optional<FrameRange> uploaded_;
  std::optional<std::size_t> averaged_;  ///< The image whose frames `average_` holds.
};

}  // namespace glbeam
