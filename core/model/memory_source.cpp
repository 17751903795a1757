#include "core/model/memory_source.hpp"

#include "core/model/parallel.hpp"

namespace glbeam {

MemorySource::MemorySource(Acquisition acquisition, std::vector<std::byte>&& frames)
    : acquisition_(std::move(acquisition)), owned_(std::move(frames)), frames_(owned_) {
  validate(acquisition_);
}

MemorySource::MemorySource(Acquisition acquisition, std::span<const std::byte> frames)
    : acquisition_(std::move(acquisition)), frames_(frames) {
  validate(acquisition_);
}

std::span<const std::byte> MemorySource::frame(std::size_t index) const {
  require_frame(index);
  const std::size_t bytes = acquisition_.raw.frame_bytes();
  return frames_.subspan(index * bytes, bytes);
}

void MemorySource::read(std::size_t first, std::span<std::byte> destination) {
  const std::size_t bytes = acquisition_.raw.frame_bytes();
  const std::size_t count = frames_in(first, destination);
  parallel_copy(frames_.subspan(first * bytes, count * bytes), destination);
}

}  // namespace glbeam
