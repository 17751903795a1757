#pragma once

#include <functional>
#include <memory>

#include "core/engine/engine.hpp"
#include "core/model/source.hpp"

namespace glbeam {

/// The `index`th of `count` equal parts of some work's progress.
Progress part_of(const Progress& progress, double index, double count);

/// Adds each time to that of the pass with its name, or appends it.
void add_pass_times(std::vector<PassTime>& total, const std::vector<PassTime>& more);

/// Feeds an engine a source's frames, in batches. Frames that are still on the GPU are not read again.
class FrameBeamformer {
 public:
  /// The engine's first `count` images are the frames from `done` on, counted from the first that was asked
  /// for.
  using BatchSink = std::function<void(std::size_t done, int count)>;

  FrameBeamformer(gl::Programs& programs, const DeviceLimits& limits) : engine_(programs, limits) {}

  /// For runs of `frames`, in batches that keep within `memory_bytes`. After an InputError it is as it was.
  /// With `alike`, every frame goes through one kernel however few a run has: kernels round differently, and
  /// a clutter filter would take that for flow.
  void configure(std::shared_ptr<Source> source, Recipe recipe, std::size_t frames, std::size_t memory_bytes,
                 bool alike = false);
  /// The same source and recipe on `grid`. It costs nothing if nothing changes.
  void plan_for(const Grid& grid, std::size_t frames, std::size_t memory_bytes);

  /// False if cancelled.
  bool run(std::size_t first, std::size_t count, const BatchSink& sink, const Progress& progress);
  void forget_frames() { uploaded_.reset(); }

  [[nodiscard]] Engine& engine() { return engine_; }

  /// From now on, each batch waits for the one before.
  void start_timing();
  /// Since `start_timing`. Waits for the GPU.
  std::vector<PassTime> take_pass_times();

 private:
  struct FrameRange {
    std::size_t first = 0;
    int count = 0;
    bool operator==(const FrameRange&) const = default;
  };

  void collect_times();

  Engine engine_;
  std::shared_ptr<Source> source_;
  Recipe recipe_;
  std::size_t frames_ = 0;
  std::size_t memory_bytes_ = 0;
  std::optional<FrameRange> uploaded_;
  bool alike_ = false;
  bool timing_ = false;
  bool has_uncollected_times_ = false;
  std::vector<PassTime> times_;
};

}  // namespace glbeam
