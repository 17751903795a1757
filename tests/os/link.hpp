#pragma once

#include <array>
#include <random>
#include <string>

#include "core/os/sockets.hpp"

namespace glbeam::test {

inline std::string unused_server_name() { return "test-" + std::to_string(std::random_device()()); }

/// Both ends of a conversation.
struct Link {
  std::string name = unused_server_name();
  Descriptor listener = listen_as(name.c_str());
  Descriptor client = connect_to(name.c_str());
  Descriptor server = accept_client(listener);
};

using Note = std::array<std::byte, 8>;

/// The first byte of the memory that came with the next message, or -1.
inline int first_byte_received(const Descriptor& socket) {
  Note note{};
  Descriptor memory;
  if (receive_message(socket, note, memory) != Received::message) return -1;
  const Mapping mapping(memory);
  return mapping.bytes().empty() ? -1 : static_cast<int>(mapping.bytes()[0]);
}

inline Descriptor memory_holding(int first_byte, std::size_t bytes = 100) {
  Descriptor memory = create_memory(bytes);
  Mapping(memory).bytes()[0] = static_cast<std::byte>(first_byte);
  return memory;
}

}  // namespace glbeam::test
