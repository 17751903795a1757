#pragma once

#include <chrono>
#include <cstddef>
#include <span>

#include "core/model/acquisition.hpp"
#include "core/model/error.hpp"

namespace glbeam {

/// Frames of one acquisition: a file, the simulator or a scanner. Used from one thread at a time.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  [[nodiscard]] virtual const Acquisition& acquisition() const = 0;
  [[nodiscard]] virtual std::size_t frame_count() const = 0;

  /// Fills `destination` with one or more frames of `acquisition().raw.frame_bytes()` bytes, back to back. It
  /// may be mapped GPU memory: write to it, never read it. Reading the frames in order takes linear time, and
  /// many at once may be read on all cores.
  virtual void read(std::size_t first, std::span<std::byte> destination) = 0;
  /// Its frames lie in one compressed stream, which only one core can unpack.
  [[nodiscard]] virtual bool is_one_stream() const { return false; }
  /// Its frames lie in such streams or in chunks, so reading them takes the cores more than a copy.
  [[nodiscard]] virtual bool is_packed() const { return is_one_stream(); }

  /// Some files can only be checked as a whole, which goes on in the background once frames have been read.
  /// Waits for that for at most `patience`, and tells whether it is done. Throws an InputError for damage.
  virtual bool verify(std::chrono::milliseconds /*patience*/) { return true; }

 protected:
  void require_frame(std::size_t frame) const {
    if (frame >= frame_count())
      throw InputError("there is no frame {}: the source has {}", frame, frame_count());
  }
  /// How many frames a read asks for. Throws an InputError unless all exist.
  [[nodiscard]] std::size_t frames_in(std::size_t first, std::span<const std::byte> destination) const {
    const std::size_t count = destination.size() / acquisition().raw.frame_bytes();
    require_frame(first);
    require_frame(first + count - 1);
    return count;
  }
};

/// A source that makes or fetches its frames one by one.
class FrameSource : public Source {
 public:
  void read(std::size_t first, std::span<std::byte> destination) final {
    const std::size_t bytes = acquisition().raw.frame_bytes();
    for (std::size_t done = 0; done * bytes < destination.size(); ++done)
      read_frame(first + done, destination.subspan(done * bytes, bytes));
  }

 private:
  virtual void read_frame(std::size_t frame, std::span<std::byte> destination) = 0;
};

}  // namespace glbeam
