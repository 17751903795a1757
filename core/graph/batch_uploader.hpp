#pragma once

#include "core/graph/executor.hpp"
#include "core/graph/uploader.hpp"

namespace glbeam {

/// Fills one of an executor's buffers with batches of frames. A context's copies and passes take turns, so in
/// a long series a second context fills a second buffer with the next batch, and the two buffers are swapped.
class BatchUploader {
 public:
  struct Frames {
    std::size_t first = 0;
    std::size_t count = 0;
    std::size_t stride = 0;  ///< In the buffer, in bytes.
    bool operator==(const Frames&) const = default;
  };

  /// While it exists, other threads may read and upload the frames that follow, up to `end`. Nothing else may
  /// use the source meanwhile.
  class Series {
   public:
    Series(BatchUploader& owner, std::size_t end) : owner_(owner), ahead_(owner.uploader_, end) {
      owner_.series_end_ = end;
    }
    Series(const Series&) = delete;
    Series& operator=(const Series&) = delete;
    ~Series() { owner_.end_series(); }

   private:
    BatchUploader& owner_;
    Uploader::ReadAhead ahead_;
  };

  BatchUploader(Executor& executor, std::string buffer)
      : executor_(executor), buffer_(std::move(buffer)), second_buffer_(executor) {}

  /// How much GPU memory the second buffer may take.
  void allow(std::size_t bytes);
  /// The next batch is expected to be the `next_count` frames after these.
  void upload(Source& source, const Frames& frames, std::size_t next_count);
  /// Frees its memory.
  void release();

 private:
  struct Next {
    Frames frames;
    std::stop_source unwanted;
    std::future<gl::Fence> copied;
  };

  [[nodiscard]] bool can_overlap() const;
  [[nodiscard]] bool gains_by_overlap(const Source& source, const Frames& frames) const;
  bool reserve_second_buffer();
  void drop_second_buffer();
  /// `issued` follows all that this context does with the second buffer and the uploader's.
  void begin_next(Source& source, const Frames& frames, gl::Fence issued);
  /// Leaves the second context idle. If it has issued the copies of those frames, gives their end.
  std::optional<gl::Fence> take_next(const Frames& wanted);
  void end_series();

  Executor& executor_;
  std::string buffer_;
  std::size_t allowed_bytes_ = 0;
  std::size_t series_end_ = 0;
  int misses_ = 0;  ///< Batches of this series that were begun in vain.
  BufferSet second_buffer_;
  std::size_t second_bytes_ = 0;
  std::atomic<bool> context_is_refused_ = false;
  std::optional<Worker> second_context_;
  Uploader uploader_;  ///< The second context's while there is a `next_`.
  std::optional<Next> next_;
};

}  // namespace glbeam
