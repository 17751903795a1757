#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "core/live/stream_setup.hpp"
#include "core/os/sockets.hpp"

namespace glbeam::live {

/// A client, as the server knows it. Its queued work keeps it, and its frames, after it has gone.
struct Peer {
  struct Slot {
    Mapping memory;
    std::atomic<bool> busy = false;  ///< While set, only the GL thread touches `memory`.
  };

  /// Never blocks: a client that leaves its replies unread is dropped.
  void reply(const Reply& message, const Descriptor& memory = Descriptor()) const;

  void reply_with_text(Reply message, std::string_view text) const;

  /// Marks a slot busy, and gives its first `bytes`. Throws an InputError if a client's library would not ask
  /// this.
  std::span<std::byte> occupy(std::uint32_t slot, std::uint64_t bytes, const Descriptor& new_memory);

  Descriptor socket;
  std::size_t number = 0;
  std::array<Slot, frame_slots + 1> slots;
  std::array<std::shared_ptr<const Setup>, BeamformerMaxParameterBlocks> setups;  ///< Null unless checked.
  StreamChecker checker;
  Mapping images;  ///< Where a stream's go. Only the GL thread touches it.
};

}  // namespace glbeam::live
