#include "core/live/peer.hpp"

namespace glbeam::live {

void Peer::reply(const Reply& message, const Descriptor& memory) const {
  // What it has sent is still read, so a client that has left loses no frame by this.
  if (!send_message(socket, std::as_bytes(std::span(&message, 1)), memory)) hang_up(socket);
}

void Peer::reply_with_text(Reply message, std::string_view text) const {
  if (text.empty()) return reply(message);
  const Descriptor memory = create_memory(text.size() + 1);
  const Mapping mapping(memory);
  if (mapping.bytes().empty()) return hang_up(socket);
  text.copy(reinterpret_cast<char*>(mapping.bytes().data()), text.size());
  reply(message, memory);
}

std::span<std::byte> Peer::occupy(std::uint32_t slot, std::uint64_t bytes, const Descriptor& new_memory) {
  if (slot >= slots.size() || slots[slot].busy) throw InputError("its slot {} is not free", slot);
  Mapping& memory = slots[slot].memory;
  if (new_memory) memory = Mapping(new_memory);
  if (memory.bytes().size() < bytes)
    throw InputError("its slot {} has no {} bytes of sealed memory", slot, bytes);
  slots[slot].busy = true;
  return memory.bytes().first(bytes);
}

}  // namespace glbeam::live
