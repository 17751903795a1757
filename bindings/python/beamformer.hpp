#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "core/pipeline/pipeline.hpp"

namespace glbeam::python {

struct Outcome {
  std::vector<std::string> notes;
  Settings resolved;
  std::vector<std::vector<double>> singular_values;
};

/// Settings and a grid, and the pipeline that computes with them on a device's GL thread. It needs no GPU
/// until it is run.
class Beamformer {
 public:
  // These run on the GL thread, and give false if `progress` cancelled them.
  using DeviceWork = std::function<bool(gl::Programs&, const DeviceLimits&, const Progress& progress)>;
  using PipelineWork = std::function<bool(Pipeline&, const Progress& progress)>;
  using Interrupted = std::function<bool()>;

  /// `grid`, if given, replaces that of the settings.
  Beamformer(const Acquisition& acquisition, const Settings& settings, const std::optional<Grid>& grid,
             int device, std::optional<std::size_t> gpu_memory);
  Beamformer(const Beamformer&) = delete;
  Beamformer& operator=(const Beamformer&) = delete;
  ~Beamformer();

  [[nodiscard]] const Acquisition& acquisition() const { return acquisition_; }
  [[nodiscard]] const Recipe& recipe() const { return recipe_; }
  [[nodiscard]] const Grid& grid() const { return recipe_.grid; }
  /// That of its images, which is finer for localization.
  [[nodiscard]] const Grid& image_grid() const { return image_grid_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  /// What makes another beamformer like this one, with what searches have found.
  [[nodiscard]] Settings stated() const;
  [[nodiscard]] const Settings& resolved() const { return resolved_; }
  /// The ensemble and autofocus depend on the frames, so only a run resolves them.
  void set_resolved(const Settings& resolved) { resolved_ = resolved; }

  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] std::optional<std::size_t> gpu_memory() const { return gpu_memory_; }

  /// While it waits for the work it asks `interrupted`, and gives false if that is true.
  static bool on_device(int device, std::optional<std::size_t> gpu_memory, const DeviceWork& work,
                        const Interrupted& interrupted);

  /// The same with the pipeline, configured for `source`. `frames`, if given, replaces the setting.
  /// With `for_channels` it stops at the delayed channels.
  std::optional<Outcome> compute(const std::shared_ptr<Source>& source, const std::optional<Span>& frames,
                                 const PipelineWork& work, const Interrupted& interrupted, bool for_channels);

  /// On the GL thread: the limits for work beside the pipeline, which lets go of its memory if it has most.
  DeviceLimits limits_beside_pipeline(DeviceLimits limits);

 private:
  Acquisition acquisition_;
  Settings settings_;
  Settings resolved_;
  Recipe recipe_;
  Grid image_grid_;
  int device_;
  std::optional<std::size_t> gpu_memory_;
  std::unique_ptr<Pipeline> pipeline_;  ///< Used only on the GL thread.
  mutable std::mutex found_mutex_;
  std::optional<BeamformSettings> found_;  ///< Autofocus searches until it has found a speed.
};

}  // namespace glbeam::python
