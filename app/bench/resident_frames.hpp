#pragma once

#include "app/bench/bench.hpp"
#include "core/graph/device_image.hpp"
#include "core/stages/beamform/stage.hpp"

namespace glbeam::bench {

/// All of a source's frames on the GPU, to be beamformed again and again.
class ResidentFrames {
 public:
  /// Throws an InputError if they do not fit.
  ResidentFrames(const Bench& bench, const std::shared_ptr<Source>& source, const Recipe& recipe,
                 std::optional<Kernel> kernel = {}, Algorithm algorithm = Algorithm::direct);

  void beamform();
  /// The same, with the time of each pass.
  std::vector<PassTime> timed();

  [[nodiscard]] Executor& executor() { return executor_; }
  [[nodiscard]] const Plan& plan() const { return stage_.latest_plan(); }
  [[nodiscard]] const Batch& images() const { return images_; }
  [[nodiscard]] Image image(int frame) const {
    return download({stage_.shape(), executor_.view(images_.image(frame))});
  }

 private:
  Executor executor_;
  BeamformStage stage_;
  Request request_;
  Batch images_;
};

}  // namespace glbeam::bench
