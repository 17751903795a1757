#pragma once

#include <deque>
#include <mutex>

#include "core/live/setup.hpp"
#include "core/model/source.hpp"

namespace glbeam::live {

/// The client copies its next frame meanwhile, and needs cores for that.
inline constexpr std::size_t copy_threads_beside_client = 8;

/// Memory that starts unfilled, so that the threads which copy into it share the cost of its new pages.
struct RawBytes {
  std::unique_ptr<std::byte[]> data;
  std::size_t size = 0;

  [[nodiscard]] std::span<std::byte> span() const { return {data.get(), size}; }
};

/// A run is the frames of one stream for as long as they mean the same.
struct RunPlace {
  std::size_t run = 0;
  std::size_t frames_before = 0;
};

/// Some raw frames as they were at one moment. Any thread may read it.
class Clip : public FrameSource {
 public:
  using Samples = std::shared_ptr<const RawBytes>;

  Clip(std::shared_ptr<const Setup> setup, std::vector<Samples> frames, RunPlace place = {})
      : setup_(std::move(setup)), frames_(std::move(frames)), place_(place) {}

  /// Of its first frame.
  [[nodiscard]] const RunPlace& place() const { return place_; }

  /// The newest frame's.
  [[nodiscard]] const std::shared_ptr<const Setup>& setup() const { return setup_; }
  [[nodiscard]] std::span<const std::byte> frame(std::size_t index) const {
    return frames_.at(index)->span();
  }

  [[nodiscard]] const Acquisition& acquisition() const override { return setup_->acquisition; }
  [[nodiscard]] std::size_t frame_count() const override { return frames_.size(); }
  void read_frame(std::size_t index, std::span<std::byte> destination) override;

 private:
  std::shared_ptr<const Setup> setup_;
  std::vector<Samples> frames_;
  RunPlace place_;
};

/// The latest raw frames, in host memory.
class Ring {
 public:
  /// It always keeps the newest.
  explicit Ring(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  /// Copies a frame. Gives it, after the earlier ones of its stream back to where their meaning changed.
  std::shared_ptr<Clip> add(const std::shared_ptr<const Setup>& setup, int stream,
                            std::span<const std::byte> samples);

 private:
  struct Entry {
    std::shared_ptr<const Setup> setup;
    int stream = 0;
    Clip::Samples samples;
    RunPlace place;
  };
  /// Memory that no clip holds any more. Filling new pages takes several times as long as filling these.
  struct Spares {
    std::mutex mutex;
    std::vector<RawBytes> buffers;
  };

  Clip::Samples copy_of(std::span<const std::byte> samples);

  std::size_t most_bytes_;
  std::size_t bytes_ = 0;
  std::size_t runs_ = 0;
  std::deque<Entry> entries_;
  std::shared_ptr<Spares> spares_ = std::make_shared<Spares>();
};

}  // namespace glbeam::live
