#include "core/live/history.hpp"

#include <algorithm>
#include <cstring>

#include "core/live/setup.hpp"
#include "core/model/arithmetic.hpp"

namespace glbeam::live {

std::shared_ptr<const gl::Buffer> History::add(const DeviceImage& image, bool complex, std::size_t client) {
  const std::size_t bytes = image.shape.bytes();
  std::shared_ptr<gl::Buffer> copy;
  while (!entries_.empty() &&
         (entries_.size() >= BeamformerMaxBacklogFrames || bytes_ + bytes > most_bytes_)) {
    bytes_ -= entries_.front().values->size();
    if (entries_.front().values->size() == bytes && entries_.front().values.use_count() == 1)
      copy = std::move(entries_.front().values);
    entries_.pop_front();
    ++dropped_;
  }
  if (!copy) copy = std::make_shared<gl::Buffer>("the history of images", bytes);
  image.values.copy_to(copy->view());
  entries_.push_back({copy, complex, client});
  bytes_ += bytes;
  return copy;
}

std::size_t History::Entry::copy_to(std::span<std::byte> out) const {
  if (client_bytes() > out.size()) {
    throw Refusal(BeamformerLibErrorKind_ExportSpaceOverflow, "an image of {} bytes does not fit in {}",
                  client_bytes(), out.size());
  }
  if (complex) {
    values->view().read(out.first(client_bytes()));
  } else {
    const auto parts = values->view().read<float>();
    for (std::size_t voxel = 0; voxel < parts.size() / 2; ++voxel) {
      std::memcpy(&out[voxel * sizeof(float)], &parts[2 * voxel], sizeof(float));
    }
  }
  return client_bytes();
}

std::size_t History::copy_latest(std::size_t count, std::span<std::byte> out) const {
  std::size_t end = 0;
  for (std::size_t index = entries_.size() - std::min(count, entries_.size()); index < entries_.size();
       ++index) {
    const std::size_t start = divide_up<std::size_t>(end, image_alignment) * image_alignment;
    if (end > 0 && start + entries_[index].client_bytes() > out.size()) break;
    std::ranges::fill(out.subspan(end, start - end), std::byte{0});
    end = start + entries_[index].copy_to(out.subspan(start));
  }
  return end;
}

std::size_t History::copy_latest_from(std::size_t client, std::span<std::byte> out) const {
  const auto found = std::ranges::find(entries_.rbegin(), entries_.rend(), client, &Entry::client);
  if (found == entries_.rend())
    throw Refusal(BeamformerLibErrorKind_ComputeFailed, "its image is not in the history");
  return found->copy_to(out);
}

}  // namespace glbeam::live
