#pragma once

#include <atomic>
#include <deque>
#include <optional>
#include <stop_token>

#include "core/gl/buffer.hpp"
#include "core/gl/fence.hpp"
#include "core/model/source.hpp"
#include "core/model/worker.hpp"

namespace glbeam {

/// Sources write straight into persistently mapped memory. There are several such buffers, so that some are
/// filled while the GPU copies from the others and computes.
class Uploader {
 public:
  /// While it exists, another thread may read the frames that follow those last uploaded, up to `end`.
  /// Nothing else may use the source meanwhile.
  class ReadAhead {
   public:
    ReadAhead(Uploader& uploader, std::size_t end) : uploader_(uploader) { uploader_.ahead_until_ = end; }
    ReadAhead(const ReadAhead&) = delete;
    ReadAhead& operator=(const ReadAhead&) = delete;
    ~ReadAhead() { uploader_.stop_reading_ahead(); }

   private:
    Uploader& uploader_;
  };

  /// Frame `first + i` goes to `i * stride` in `destination`. A stop leaves out the rest.
  void upload(Source& source, std::size_t first, int count, const gl::BufferView& destination,
              std::size_t stride, const std::stop_token& stop = {});
  /// Few and small buffers stay in the processor's cache, where they are filled and copied faster. They suit
  /// a caller that uploads without pause.
  void use_small_buffers(bool small);
  /// Frees its memory.
  void release();

 private:
  struct Slot {
    gl::Buffer buffer;
    gl::Fence copied;
    std::size_t first = 0;
    std::size_t end = 0;
    std::shared_future<void> read;
  };

  void begin_reading(Source& source, std::size_t first, std::size_t count, bool in_background);
  void keep_reading(Source& source, std::size_t first, std::size_t end);
  void retire_oldest();
  void drop_reads();
  void stop_reading_ahead();

  bool small_ = false;
  std::size_t ahead_until_ = 0;
  std::atomic<bool> dropping_ = false;
  std::deque<Slot> reading_;  ///< In the order of their frames, which follow on from each other.
  std::deque<Slot> spare_;    ///< Those that the GPU has been asked to copy, oldest first.
  std::optional<Worker> reader_;
};

}  // namespace glbeam
