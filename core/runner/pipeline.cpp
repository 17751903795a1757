#include "core/runner/pipeline.hpp"

#include <algorithm>

#include "core/model/error.hpp"
#include "core/plan/arithmetic.hpp"

namespace glbeam {
namespace {

// Larger batches gain little, and a software renderer's memory is the host's.
constexpr std::size_t most_batch_frames = 256;
constexpr std::size_t most_batch_bytes = 512 << 20;

}  // namespace

Pipeline::Pipeline(gl::Programs& programs, const DeviceLimits& limits)
    : engine_(programs, limits), average_(programs) {}

void Pipeline::configure(std::shared_ptr<Source> source, const Settings& settings,
                         const std::optional<Grid>& grid) {
  const Span frames = settings.source.frames.value_or(Span());
  const std::size_t end = frames.end.value_or(source->frame_count());
  if (end > source->frame_count() || frames.begin >= end) {
    throw InputError("frames {}:{} are not among the source's, which are 0:{}", frames.begin, end,
                     source->frame_count());
  }
  if (end - frames.begin < static_cast<std::size_t>(settings.beamform.average)) {
    throw InputError("cannot average {} frames: there are only {}", settings.beamform.average,
                     end - frames.begin);
  }
  Recipe recipe = resolve(source->acquisition(), settings.beamform, grid);

  // Forgotten first, in case the GPU runs out of memory half way.
  const std::optional<FrameRange> uploaded = std::exchange(uploaded_, std::nullopt);
  engine_.configure(recipe);
  if (source == source_ && recipe.raw == recipe_.raw && planned_frames_ == 1) uploaded_ = uploaded;
  averaged_.reset();
  planned_frames_ = 1;
  source_ = std::move(source);
  settings_ = settings;
  recipe_ = std::move(recipe);
  first_frame_ = frames.begin;
  frame_count_ = end - frames.begin;
}

std::size_t Pipeline::image_count() const { return frame_count_ + 1 - settings_.beamform.average; }

Span Pipeline::frames_of(std::size_t index) const {
  return {first_frame_ + index, first_frame_ + index + settings_.beamform.average};
}

void Pipeline::forget_frames() {
  uploaded_.reset();
  averaged_.reset();
}

void Pipeline::plan_for(std::size_t frames) {
  if (planned_frames_ == frames) return;
  uploaded_.reset();
  const std::size_t most =
      std::clamp<std::size_t>(most_batch_bytes / recipe_.raw.frame_bytes(), 1, most_batch_frames);
  const auto fitting = make_plan(recipe_, engine_.limits(), static_cast<int>(std::min(frames, most))).frames;
  // Even batches, since a short last one costs as much as a full one.
  engine_.configure(recipe_, static_cast<int>(divide_up(frames, divide_up<std::size_t>(frames, fitting))));
  planned_frames_ = frames;
}

bool Pipeline::beamform(FrameRange frames, const Progress& progress) {
  if (uploaded_ != frames) {
    uploaded_.reset();
    engine_.upload(*source_, frames.first, frames.count);
    uploaded_ = frames;
  }
  return engine_.run(progress);
}

std::optional<DeviceImage> Pipeline::compute(std::size_t index, const Progress& progress) {
  if (index >= image_count())
    throw InputError("there is no image {}: the frames give {}", index, image_count());
  plan_for(1);
  const std::size_t count = settings_.beamform.average;
  const bool follows = index > 0 && averaged_ == index - 1;
  averaged_.reset();
  for (std::size_t i = follows ? count - 1 : 0; i < count; ++i) {
    if (!beamform({first_frame_ + index + i, 1}, progress)) return std::nullopt;
    if (count == 1) return engine_.image();
    average_.add(engine_.image(), count);
  }
  averaged_ = index;
  return average_.mean();
}

void Pipeline::compute_series(std::size_t count,
                              const std::function<void(std::size_t, const DeviceImage&)>& sink,
                              const Progress& progress) {
  const std::size_t average = settings_.beamform.average;
  const std::size_t frames = count + average - 1;
  plan_for(frames);
  averaged_.reset();
  for (std::size_t done = 0; done < frames; done += engine_.plan().frames) {
    const int now = static_cast<int>(std::min<std::size_t>(engine_.plan().frames, frames - done));
    const Progress overall = [&](double part) {
      return progress((static_cast<double>(done) + part * now) / static_cast<double>(frames));
    };
    if (progress && !overall(0)) return;
    if (!beamform({first_frame_ + done, now}, progress ? overall : Progress())) return;
    for (int i = 0; i < now; ++i) {
      if (average > 1) average_.add(engine_.image(i), average);
      if (done + i + 1 >= average)
        sink(done + i + 1 - average, average > 1 ? average_.mean() : engine_.image(i));
    }
  }
}

}  // namespace glbeam
