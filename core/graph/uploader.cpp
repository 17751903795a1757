#include "core/graph/uploader.hpp"

#include <algorithm>

#include "core/model/parallel.hpp"

namespace glbeam {
namespace {

struct SlotSizes {
  std::size_t bytes = 0;
  std::size_t most_ahead = 0;
};
// Enough for the time that a batch takes to compute and write. Mapping more would take longer than it saves.
constexpr SlotSizes large_slots{32 << 20, 6};
constexpr SlotSizes small_slots{12 << 20, 3};
constexpr std::size_t most_bytes_ahead = 384 << 20;

void copy_frames(const gl::BufferView& from, const gl::BufferView& to, std::size_t count, std::size_t bytes,
                 std::size_t stride) {
  if (stride == bytes) return from.copy_to(to);
  for (std::size_t frame = 0; frame < count; ++frame)
    from.part(frame * bytes, bytes).copy_to(to.part(frame * stride, bytes));
}

}  // namespace

void Uploader::begin_reading(Source& source, std::size_t first, std::size_t count, bool in_background) {
  Slot slot;
  // The last is left alone, so that the GPU still has that to copy.
  if (spare_.size() > 1) {
    slot = std::move(spare_.front());
    spare_.pop_front();
    slot.copied.wait();
  }
  const std::size_t bytes = count * source.acquisition().raw.frame_bytes();
  if (slot.buffer.size() < bytes || slot.buffer.size() > bytes + large_slots.bytes) {
    slot.buffer = {};
    slot.buffer = gl::Buffer("uploading frames", bytes, gl::Buffer::Memory::upload);
  }
  slot.first = first;
  slot.end = first + count;
  auto read = [this, &source, first, destination = slot.buffer.mapped().first(bytes),
               earlier = reading_.empty() ? std::shared_future<void>() : reading_.back().read]() mutable {
    if (earlier.valid()) std::exchange(earlier, {}).get();
    if (!dropping_) source.read(first, destination);
  };
  if (in_background && !reader_) {
    reader_.emplace();
    if (small_) reader_->post(keep_helpers_awake);
  }
  slot.read =
      in_background ? reader_->post(std::move(read)) : std::async(std::launch::deferred, std::move(read));
  reading_.push_back(std::move(slot));
}

void Uploader::keep_reading(Source& source, std::size_t first, std::size_t end) {
  const std::size_t bytes = source.acquisition().raw.frame_bytes();
  const SlotSizes& slots = small_ ? small_slots : large_slots;
  const std::size_t slot_frames = std::max<std::size_t>(slots.bytes / bytes, 1);
  const bool ahead = ahead_until_ >= end && (!reading_.empty() || ahead_until_ - first > slot_frames);
  if (ahead) end = ahead_until_;
  const std::size_t most = ahead ? std::clamp<std::size_t>(most_bytes_ahead / bytes, 1, slots.most_ahead) : 1;
  while (reading_.size() < most) {
    if (!reading_.empty()) first = reading_.back().end;
    if (first >= end) return;
    begin_reading(source, first, std::min(slot_frames, end - first), ahead);
  }
}

void Uploader::retire_oldest() {
  Slot& slot = spare_.emplace_back(std::move(reading_.front()));
  reading_.pop_front();
  // One that was left to this thread, and has not run, never will.
  if (slot.read.wait_for(std::chrono::seconds(0)) != std::future_status::deferred) slot.read.wait();
  slot.read = {};
}

void Uploader::drop_reads() {
  dropping_ = true;
  while (!reading_.empty()) retire_oldest();
  dropping_ = false;
  reader_.reset();
}

void Uploader::stop_reading_ahead() {
  drop_reads();
  ahead_until_ = 0;
}

void Uploader::use_small_buffers(bool small) {
  if (std::exchange(small_, small) != small) release();
}

void Uploader::release() {
  drop_reads();
  spare_.clear();
}

void Uploader::upload(Source& source, std::size_t first, int count, const gl::BufferView& destination,
                      std::size_t stride, const std::stop_token& stop) {
  const std::size_t bytes = source.acquisition().raw.frame_bytes();
  const std::size_t end = first + count;
  if (!reading_.empty() && (first < reading_.front().first || first >= reading_.back().end)) drop_reads();
  while (!reading_.empty() && reading_.front().end <= first) retire_oldest();

  for (std::size_t frame = first; frame < end && !stop.stop_requested();) {
    keep_reading(source, frame, end);
    Slot& slot = reading_.front();
    try {
      slot.read.get();
    } catch (...) {
      // The fault may lie in a frame that will never be asked for.
      const bool was_ahead = ahead_until_ > 0;
      stop_reading_ahead();
      if (was_ahead) continue;
      throw;
    }
    const std::size_t now = std::min(slot.end, end) - frame;
    copy_frames(slot.buffer.view().part((frame - slot.first) * bytes, now * bytes),
                destination.part((frame - first) * stride, now * stride), now, bytes, stride);
    slot.copied = gl::Fence::insert();
    frame += now;
    if (frame == slot.end) retire_oldest();
  }
}

}  // namespace glbeam
