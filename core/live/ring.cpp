#include "core/live/ring.hpp"

#include <algorithm>

#include "core/model/parallel.hpp"

namespace glbeam::live {

void Clip::read_frame(std::size_t index, std::span<std::byte> destination) {
  require_frame(index);
  parallel_copy(frame(index), destination);
}

Clip::Samples Ring::copy_of(std::span<const std::byte> samples) {
  RawBytes buffer;
  if (const std::scoped_lock lock(spares_->mutex); !spares_->buffers.empty()) {
    if (spares_->buffers.back().size == samples.size()) buffer = std::move(spares_->buffers.back());
    spares_->buffers.pop_back();
  }
  if (!buffer.data) buffer = {std::make_unique_for_overwrite<std::byte[]>(samples.size()), samples.size()};
  parallel_copy(samples, buffer.span(), copy_threads_beside_client);
  // A slow view holds two older rings and drops each at once, and fresh memory takes far longer to fill.
  const std::size_t most = 2 * std::min(most_bytes_ / samples.size() + 1, std::size_t{max_ensemble});
  const auto keep_spare = [spares = spares_, most](RawBytes* unused) {
    const std::unique_ptr<RawBytes> owned(unused);
    const std::scoped_lock lock(spares->mutex);
    if (spares->buffers.size() < most) spares->buffers.push_back(std::move(*owned));
  };
  return {new RawBytes(std::move(buffer)), keep_spare};
}

std::shared_ptr<Clip> Ring::add(const std::shared_ptr<const Setup>& setup, int stream,
                                std::span<const std::byte> samples) {
  const auto last = std::ranges::find(entries_.rbegin(), entries_.rend(), stream, &Entry::stream);
  RunPlace place = last != entries_.rend() && last->setup->means_the_same(*setup)
                       ? RunPlace{last->place.run, last->place.frames_before + 1}
                       : RunPlace{++runs_};
  while (!entries_.empty() && (entries_.size() >= max_ensemble || bytes_ + samples.size() > most_bytes_)) {
    bytes_ -= entries_.front().samples->size;
    entries_.pop_front();
  }
  entries_.push_back({setup, stream, copy_of(samples), place});
  bytes_ += samples.size();

  std::vector<Clip::Samples> frames;
  for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
    if (entry->stream != stream) continue;
    if (!entry->setup->means_the_same(*setup)) break;
    frames.push_back(entry->samples);
    place = entry->place;
  }
  std::ranges::reverse(frames);
  return std::make_shared<Clip>(setup, std::move(frames), place);
}

}  // namespace glbeam::live
