#include "app/bench/resident_frames.hpp"

namespace glbeam::bench {

ResidentFrames::ResidentFrames(const Bench& bench, const std::shared_ptr<Source>& source,
                               const Recipe& recipe, std::optional<Kernel> kernel, Algorithm algorithm)
    : executor_(bench.programs, bench.limits),
      stage_(executor_, nullptr, kernel, SIZE_MAX),
      request_{recipe.grid.box(), 0, source->frame_count(), bench.limits.memory_bytes} {
  stage_.configure({.source = source, .settings = {.beamform = {.algorithm = algorithm}}, .recipe = recipe});
  stage_.plan(request_);
  if (std::cmp_less(plan().frames, request_.count))
    throw InputError("this device cannot hold {} such frames at once", request_.count);
  beamform();
}

void ResidentFrames::beamform() {
  const auto keep = [&](const Batch& batch) {
    images_ = batch;
    return true;
  };
  stage_.run(request_, keep, {});
}

std::vector<PassTime> ResidentFrames::timed() {
  executor_.time_passes(true);
  beamform();
  executor_.time_passes(false);
  return executor_.take_timers().read();
}

}  // namespace glbeam::bench
