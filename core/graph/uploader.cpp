#include "core/graph/uploader.hpp"

#include <algorithm>

namespace glbeam {

void Uploader::upload(Source& source, std::size_t first, int count, const gl::BufferView& destination,
                      std::size_t stride) {
  constexpr std::size_t slot_bytes = 32 << 20;
  const std::size_t frames = count;
  const std::size_t slot_frames = std::clamp<std::size_t>(slot_bytes / stride, 1, frames);
  for (std::size_t done = 0; done < frames; done += slot_frames) {
    Slot& slot = slots_.at(uses_++ % slots_.size());
    slot.copied.wait();
    const std::size_t wanted = slot_frames * stride;
    if (slot.buffer.size() < wanted || slot.buffer.size() > wanted + slot_bytes) {
      slot.buffer = {};
      slot.buffer = gl::Buffer("uploading frames", wanted, gl::Buffer::Memory::upload);
    }
    const std::size_t now = std::min(slot_frames, frames - done);
    for (std::size_t i = 0; i < now; ++i) {
      source.read(first + done + i,
                  slot.buffer.mapped().subspan(i * stride, source.acquisition().raw.frame_bytes()));
    }
    slot.buffer.view().part(0, now * stride).copy_to(destination.part(done * stride, now * stride));
    slot.copied = gl::Fence::insert();
  }
}

}  // namespace glbeam
