#include "core/viewer/live_map.hpp"

#include <algorithm>

#include "core/model/arithmetic.hpp"

namespace glbeam {

/// Endless, and counted from the start of the map, but only those of the ring can be read.
class LiveMap::Frames : public FrameSource {
 public:
  explicit Frames(const LiveFrames& frames) : start_(frames.frames_before) { take(frames); }

  [[nodiscard]] const Acquisition& acquisition() const override { return ring_->acquisition(); }
  [[nodiscard]] std::size_t frame_count() const override { return std::size_t{1} << 40; }
  void read_frame(std::size_t frame, std::span<std::byte> destination) override {
    ring_->read(start_ + frame - dropped_, destination);
  }

  void take(const LiveFrames& frames) {
    ring_ = frames.source;
    dropped_ = frames.frames_before;
  }
  void restart() { start_ += end(); }
  [[nodiscard]] std::size_t begin() const { return dropped_ - std::min(dropped_, start_); }
  [[nodiscard]] std::size_t end() const { return dropped_ + ring_->frame_count() - start_; }

 private:
  std::shared_ptr<Source> ring_;
  std::size_t dropped_ = 0;
  std::size_t start_;
};

LiveMap::LiveMap(gl::Programs& programs, const DeviceLimits& limits, const LiveFrames& frames)
    : pipeline_(programs, limits), frames_(std::make_shared<Frames>(frames)), run_(frames.run) {
  pipeline_.executor().time_passes(true);
}

bool LiveMap::continues_with(const LiveFrames& frames) const {
  return frames.run == run_ && &frames.source->acquisition() == &frames_->acquisition();
}

bool LiveMap::take(const LiveFrames& frames, const Settings& users) {
  frames_->take(frames);
  Settings settings = with_client_settings(users, frames.settings, *frames_);
  // Ensembles are counted from the first frame here, and not back from the newest.
  settings.source.frames = Span{0, frames_->frame_count() - settings.source.frames.value().begin};
  if (configured_ != settings) {
    configured_.reset();
    shown_.reset();
    pipeline_.configure(frames_, settings);
    configured_ = settings;
  }
  const FrameSelection& selection = pipeline_.selection();
  if (frames.frames_before > 0 && frames.source->frame_count() < selection.frames_per_image) {
    shown_.reset();
    throw InputError("an ensemble of {} frames is longer than the {} that are kept",
                     selection.frames_per_image, frames.source->frame_count());
  }
  readable_ = {divide_up(frames_->begin(), selection.step), selection.groups_within(frames_->end())};
  return !shown_ || shown_ != readable_.end;
}

std::optional<PipelineImage> LiveMap::compute(const Progress& progress) {
  shown_.reset();
  std::optional<PipelineImage> map = pipeline_.compute(0, progress, 0, readable_);
  if (map) shown_ = readable_.end;
  return map;
}

void LiveMap::restart() {
  frames_->restart();
  pipeline_.forget_frames();
  shown_.reset();
}

}  // namespace glbeam
