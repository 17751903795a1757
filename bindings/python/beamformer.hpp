#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/pipeline/pipeline.hpp"

namespace glbeam::python {

struct Images {
  std::size_t count = 0;
  std::vector<float> values;
  std::vector<std::string> notes;
  Settings resolved;
};

/// Settings and a grid, and the pipeline that computes with them on a device's GL thread. It needs no GPU
/// until it is run.
class Beamformer {
 public:
  Beamformer(const Acquisition& acquisition, const Settings& settings, int device,
             std::optional<std::size_t> gpu_memory);
  Beamformer(const Beamformer&) = delete;
  Beamformer& operator=(const Beamformer&) = delete;
  ~Beamformer();

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Settings& resolved() const { return resolved_; }
  /// The ensemble and autofocus depend on the frames, so only a run resolves them.
  void set_resolved(const Settings& resolved) { resolved_ = resolved; }

  /// `frames`, if given, replaces the setting. While it waits it asks `interrupted`, and gives nothing if
  /// that is true.
  std::optional<Images> run(const std::shared_ptr<Source>& source, const std::optional<Span>& frames,
                            const std::function<bool()>& interrupted);

 private:
  Settings settings_;
  Settings resolved_;
  Grid grid_;
  int device_;
  std::optional<std::size_t> gpu_memory_;
  // Used only on the GL thread.
  std::unique_ptr<Pipeline> pipeline_;
  std::optional<double> found_speed_;  ///< Autofocus searches until it has found one.
};

}  // namespace glbeam::python
