#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/engine/device_image.hpp"
#include "core/gl/programs.hpp"
#include "core/model/source.hpp"
#include "core/plan/plan.hpp"

namespace glbeam {

/// Called between submissions with the part that is done. Returning false cancels the work. It may use GL.
using Progress = std::function<bool(double done)>;

struct PassTime {
  PassInfo pass;  ///< `name` and `variant`: the file, the baked values and the workgroup.
  double seconds = 0;
};

/// Runs a plan on the GPU of the current context.
class Engine {
 public:
  Engine(gl::Programs& programs, const DeviceLimits& limits);

  /// Plans for batches of up to `frames`; `plan().frames` says how many fit. Uploaded frames stay if the raw
  /// layout and that number do.
  void configure(const Recipe& recipe, int frames = 1, const PlanChoices& choices = {});
  [[nodiscard]] const Plan& plan() const;

  /// Reads `count` frames and starts copying them to the GPU, beside any work that is still running.
  void upload(Source& source, std::size_t first, int count);

  /// Issues the work for the uploaded frames. False if cancelled.
  bool run(const Progress& progress = {});

  [[nodiscard]] DeviceImage image(int frame = 0) const;

  /// Off by default. The times are those of the latest run; asking waits for it.
  void time_passes(bool on);
  [[nodiscard]] std::vector<PassTime> pass_times();

  /// Whether the latest run met a NaN or an infinity, which it took as 0. Asking waits for it.
  [[nodiscard]] bool met_non_finite() const;
};

}  // namespace glbeam
