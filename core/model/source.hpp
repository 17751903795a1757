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

  /// Fills `destination`, which has `acquisition().raw.frame_bytes()` bytes and may be mapped GPU memory:
  /// write to it, never read it. Reading the frames in order takes linear time.
  virtual void read(std::size_t frame, std::span<std::byte> destination) = 0;

  /// Some files can only be checked as a whole, which goes on in the background once frames have been read.
  /// Waits for that for at most `patience`, and tells whether it is done. Throws an InputError for damage.
  virtual bool verify(std::chrono::milliseconds /*patience*/) { return true; }

 protected:
  void require_frame(std::size_t frame) const {
    if (frame >= frame_count())
      throw InputError("there is no frame {}: the source has {}", frame, frame_count());
  }
};

}  // namespace glbeam
