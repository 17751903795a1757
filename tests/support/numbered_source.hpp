#pragma once

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "core/model/source.hpp"

namespace glbeam::test {

/// Each byte of a frame is its number, counted from `base`.
class NumberedSource : public Source {
 public:
  struct Counts {
    std::atomic<int> reads = 0;
    std::atomic<int> on_other_threads = 0;
  };

  NumberedSource(int samples, std::size_t frames, Counts& counts, std::size_t base = 0)
      : acquisition_{.raw = RawLayout::by_event(SampleKind::int16, false, 1, 1, samples)},
        frames_(frames),
        counts_(counts),
        base_(base) {}

  [[nodiscard]] const Acquisition& acquisition() const override { return acquisition_; }
  [[nodiscard]] std::size_t frame_count() const override { return frames_; }
  [[nodiscard]] bool is_one_stream() const override { return true; }
  [[nodiscard]] bool is_packed() const override { return packed; }

  void read(std::size_t first, std::span<std::byte> destination) override {
    const std::size_t bytes = acquisition_.raw.frame_bytes();
    const std::size_t count = destination.size() / bytes;
    longest_read = std::max(longest_read, count);
    for (std::size_t done = 0; done < count; ++done)
      read_frame(first + done, destination.subspan(done * bytes, bytes));
  }

  std::size_t longest_read = 0;
  bool packed = false;
  std::size_t damaged = SIZE_MAX;

 private:
  void read_frame(std::size_t frame, std::span<std::byte> destination) {
    require_frame(frame);
    if (base_ + frame == damaged) throw InputError("frame {} is damaged", damaged);
    ++counts_.reads;
    if (std::this_thread::get_id() != owner_) ++counts_.on_other_threads;
    std::ranges::fill(destination, static_cast<std::byte>(base_ + frame));
  }

  Acquisition acquisition_;
  std::size_t frames_;
  Counts& counts_;
  std::size_t base_;
  std::thread::id owner_ = std::this_thread::get_id();
};

/// Whether frames of `bytes` lie `stride` apart in `all`, from `first` on.
inline bool has_numbered_frames(std::span<const std::byte> all, std::size_t first, std::size_t bytes,
                                std::size_t stride) {
  for (std::size_t frame = 0; frame < all.size() / stride; ++frame) {
    if (all[frame * stride] != static_cast<std::byte>(first + frame) ||
        all[frame * stride + bytes - 1] != all[frame * stride])
      return false;
  }
  return !all.empty();
}

}  // namespace glbeam::test
