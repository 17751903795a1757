#include "core/model/memory_source.hpp"

#include <algorithm>
#include <cstring>
#include <thread>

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

void MemorySource::read(std::size_t frame, std::span<std::byte> destination) {
  parallel_copy(this->frame(frame), destination);
}

void parallel_copy(std::span<const std::byte> from, std::span<std::byte> to) {
  constexpr std::size_t least_part = 512 << 10;
  const std::size_t most_parts = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
  const std::size_t parts = std::clamp<std::size_t>(from.size() / least_part, 1, most_parts);
  const auto copy_part = [&](std::size_t part) {
    const std::size_t begin = from.size() * part / parts;
    std::memcpy(to.data() + begin, from.data() + begin, from.size() * (part + 1) / parts - begin);
  };
  std::vector<std::jthread> threads;
  for (std::size_t part = 1; part < parts; ++part) threads.emplace_back(copy_part, part);
  copy_part(0);
}

}  // namespace glbeam
