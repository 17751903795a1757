#pragma once

#include <vector>

#include "core/model/source.hpp"

namespace glbeam {

/// Frames that lie back to back in host memory.
class MemorySource : public Source {
 public:
  /// Owns the frames.
  MemorySource(Acquisition acquisition, std::vector<std::byte>&& frames);
  /// Borrows the frames, which must outlive it.
  MemorySource(Acquisition acquisition, std::span<const std::byte> frames);

  [[nodiscard]] const Acquisition& acquisition() const override { return acquisition_; }
  [[nodiscard]] std::size_t frame_count() const override {
    return frames_.size() / acquisition_.raw.frame_bytes();
  }
  void read(std::size_t first, std::span<std::byte> destination) override;

  [[nodiscard]] std::span<const std::byte> frame(std::size_t index) const;

 private:
  Acquisition acquisition_;
  std::vector<std::byte> owned_;
  std::span<const std::byte> frames_;
};

}  // namespace glbeam
