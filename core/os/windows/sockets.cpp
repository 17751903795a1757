// Messages over the pipes of pipes.cpp. Each has a label in front, which can bring memory or end the
// conversation.
#include "core/os/sockets.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "core/os/windows/descriptors.hpp"
#include "core/os/windows/operation.hpp"

namespace glbeam {
namespace {

struct Label {
  // A handle is put into the receiver's process, where it outlasts the sender. But an administrator's process
  // is closed to others, so it fetches the handle itself.
  enum class Kind : std::uint64_t { plain = 0x6d6165626c67, memory_given, memory_to_fetch, goodbye };
  Kind kind = Kind::plain;
  HANDLE memory = nullptr;
  std::uint64_t memory_bytes = 0;
};

using Packet = std::unique_ptr<std::byte, void (*)(void*)>;

Packet packet_for(std::size_t message_bytes) {
  return {static_cast<std::byte*>(std::malloc(sizeof(Label) + message_bytes)), std::free};
}

bool write_packet(HANDLE pipe, const Label& label, std::span<const std::byte> message) {
  const Packet packet = packet_for(message.size());
  if (!packet) return false;
  std::memcpy(packet.get(), &label, sizeof label);
  std::ranges::copy(message, packet.get() + sizeof label);
  os::Operation writing;
  writing.begin(pipe, [&](OVERLAPPED* call) {
    return WriteFile(pipe, packet.get(), static_cast<DWORD>(sizeof label + message.size()), nullptr, call);
  });
  const DWORD result = writing.finish();
  SetLastError(result);
  return result == ERROR_SUCCESS || os::note_failure();
}

Descriptor memory_of(const Label& label, HANDLE peer) {
  HANDLE section = label.kind == Label::Kind::memory_given ? label.memory : nullptr;
  if (label.kind == Label::Kind::memory_to_fetch && peer != nullptr) {
    DuplicateHandle(peer, label.memory, GetCurrentProcess(), &section, 0, FALSE,
                    DUPLICATE_SAME_ACCESS | DUPLICATE_CLOSE_SOURCE);
  }
  // A number that is no section's may be some other handle of ours, which must not be closed.
  void* trial = section != nullptr ? MapViewOfFile(section, FILE_MAP_READ, 0, 0, 1) : nullptr;
  if (trial == nullptr) return Descriptor();
  UnmapViewOfFile(trial);
  Descriptor memory = os::describe(os::Described::Kind::memory, section);
  if (memory) os::described(memory).bytes = label.memory_bytes;
  return memory;
}

}  // namespace

bool send_message(const Descriptor& socket, std::span<const std::byte> message, const Descriptor& memory) {
  const os::Described& link = os::described(socket);
  if (link.hung_up) {
    errno = EPIPE;
    return false;
  }
  if (!memory) return write_packet(link.handle, {}, message);
  const bool gives = link.companion != nullptr;
  HANDLE holder = gives ? link.companion : GetCurrentProcess();
  Label label{gives ? Label::Kind::memory_given : Label::Kind::memory_to_fetch, nullptr,
              os::described(memory).bytes};
  if (!DuplicateHandle(GetCurrentProcess(), os::described(memory).handle, holder, &label.memory, 0, FALSE,
                       DUPLICATE_SAME_ACCESS)) {
    return os::note_failure();
  }
  if (write_packet(link.handle, label, message)) return true;
  DuplicateHandle(holder, label.memory, nullptr, nullptr, 0, FALSE, DUPLICATE_CLOSE_SOURCE);
  return false;
}

Received receive_message(const Descriptor& socket, std::span<std::byte> message, Descriptor& memory) {
  os::Described& link = os::described(socket);
  DWORD size = 0;
  if (!PeekNamedPipe(link.handle, nullptr, 0, nullptr, nullptr, &size)) return Received::closed;
  if (size == 0) return link.hung_up ? Received::closed : Received::nothing;
  const Packet packet = packet_for(size);
  if (!packet) return Received::closed;
  os::Operation reading;
  reading.begin(link.handle,
                [&](OVERLAPPED* call) { return ReadFile(link.handle, packet.get(), size, nullptr, call); });
  if (reading.finish() != ERROR_SUCCESS) return Received::closed;
  Label label;
  if (reading.bytes() < sizeof label) return Received::wrong_size;
  std::memcpy(&label, packet.get(), sizeof label);
  if (label.kind == Label::Kind::goodbye) {
    link.hung_up = true;
    return Received::closed;
  }
  memory = memory_of(label, link.companion);
  const std::size_t bytes = reading.bytes() - sizeof label;
  std::copy_n(packet.get() + sizeof label, std::min(bytes, message.size()), message.data());
  return bytes == message.size() ? Received::message : Received::wrong_size;
}

// DisconnectNamedPipe would discard what either side has yet to read.
void hang_up(const Descriptor& socket) {
  os::Described& link = os::described(socket);
  if (socket && !link.hung_up.exchange(true)) write_packet(link.handle, {Label::Kind::goodbye}, {});
}

void wait_for_any(std::span<const int> descriptors, int timeout_ms) {
  static_assert(max_watched <= MAXIMUM_WAIT_OBJECTS);
  os::Operation operations[max_watched];
  HANDLE events[max_watched]{};
  DWORD count = 0;
  char unused = 0;
  for (const int number : descriptors.first(std::min(descriptors.size(), max_watched))) {
    if (number < 0) continue;
    const os::Described& entry = os::described(number);
    if (entry.kind == os::Described::Kind::other) {
      events[count++] = entry.handle;
      continue;
    }
    // Reading no bytes ends when there is a message, and leaves it there.
    const auto watch = [&](OVERLAPPED* call) {
      return entry.kind == os::Described::Kind::listener ? ConnectNamedPipe(entry.handle, call)
                                                         : ReadFile(entry.handle, &unused, 0, nullptr, call);
    };
    if (entry.hung_up || !operations[count].begin(entry.handle, watch)) return;
    events[count] = operations[count].event();
    ++count;
  }
  const DWORD timeout = timeout_ms < 0 ? INFINITE : timeout_ms;
  if (count == 0) return Sleep(timeout);
  WaitForMultipleObjects(count, events, FALSE, timeout);
}

}  // namespace glbeam
