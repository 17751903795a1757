#include "core/os/sockets.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace glbeam {
namespace {

constexpr int socket_flags = SOCK_NONBLOCK | SOCK_CLOEXEC;

// 0 if it could shrink.
std::size_t sealed_size(const Descriptor& memory) {
  const int seals = fcntl(memory.number(), F_GET_SEALS);
  struct stat status {};
  return seals >= 0 && (seals & F_SEAL_SHRINK) != 0 && fstat(memory.number(), &status) == 0 ? status.st_size
                                                                                            : 0;
}

// The address is an abstract one, which goes with its server: no file is left to clean up after a crash.
Descriptor open_socket(const char* name, int (*attach)(int, const sockaddr*, socklen_t)) {
  if (std::strlen(name) > max_server_name) {
    errno = ENAMETOOLONG;
    return Descriptor();
  }
  sockaddr_un address{.sun_family = AF_UNIX};
  const int length =
      std::snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "glbeam/%u/%s", geteuid(), name);
  Descriptor opened(socket(AF_UNIX, SOCK_SEQPACKET | socket_flags, 0));
  const bool attached = opened && attach(opened.number(), reinterpret_cast<const sockaddr*>(&address),
                                         offsetof(sockaddr_un, sun_path) + 1 + length) == 0;
  return attached ? std::move(opened) : Descriptor();
}

Descriptor if_same_user(Descriptor socket) {
  if (!socket) return socket;
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(socket.number(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid())
    return socket;
  errno = EACCES;
  return Descriptor();
}

// A message with room for exactly one descriptor; the kernel closes any more.
struct Envelope {
  explicit Envelope(std::span<const std::byte> message)
      : part{const_cast<std::byte*>(message.data()), message.size()} {}

  iovec part;
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))]{};
  msghdr header{
      .msg_iov = &part, .msg_iovlen = 1, .msg_control = control, .msg_controllen = CMSG_LEN(sizeof(int))};
};

}  // namespace

Descriptor::~Descriptor() {
  const int reason = errno;
  if (number_ >= 0) close(number_);
  errno = reason;
}

Descriptor create_memory(std::size_t bytes) {
  Descriptor memory(memfd_create("glbeam", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  const bool made = memory && ftruncate(memory.number(), static_cast<off_t>(bytes)) == 0 &&
                    fcntl(memory.number(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0;
  return made ? std::move(memory) : Descriptor();
}

Mapping::Mapping(const Descriptor& memory) {
  const std::size_t size = sealed_size(memory);
  void* address = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, memory.number(), 0);
  if (address != MAP_FAILED) bytes_ = {static_cast<std::byte*>(address), size};
}

Mapping::~Mapping() {
  if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
}

bool Mapping::replace(const Descriptor& memory) {
  return sealed_size(memory) == bytes_.size() &&
         mmap(bytes_.data(), bytes_.size(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, memory.number(),
              0) != MAP_FAILED;
}

const char* server_name() {
  const char* name = std::getenv("GLBEAM_SERVER");
  return name != nullptr && name[0] != '\0' ? name : "default";
}

Descriptor listen_as(const char* name) {
  Descriptor listener = open_socket(name, bind);
  return listener && listen(listener.number(), SOMAXCONN) == 0 ? std::move(listener) : Descriptor();
}

Descriptor accept_client(const Descriptor& listener) {
  return if_same_user(Descriptor(accept4(listener.number(), nullptr, nullptr, socket_flags)));
}

Descriptor connect_to(const char* name) { return if_same_user(open_socket(name, connect)); }

bool send_message(const Descriptor& socket, std::span<const std::byte> message, const Descriptor& memory) {
  Envelope envelope(message);
  if (memory) {
    cmsghdr* attached = CMSG_FIRSTHDR(&envelope.header);
    attached->cmsg_len = CMSG_LEN(sizeof(int));
    attached->cmsg_level = SOL_SOCKET;
    attached->cmsg_type = SCM_RIGHTS;
    const int number = memory.number();
    std::memcpy(CMSG_DATA(attached), &number, sizeof number);
  } else {
    envelope.header.msg_controllen = 0;
  }
  return sendmsg(socket.number(), &envelope.header, MSG_NOSIGNAL) == std::ssize(message);
}

Received receive_message(const Descriptor& socket, std::span<std::byte> message, Descriptor& memory) {
  Envelope envelope(message);
  ssize_t size = 0;
  // A peer that left with replies unread is reported once, ahead of the messages that it had sent.
  for (int attempt = 0; attempt < 2; ++attempt) {
    size = recvmsg(socket.number(), &envelope.header, MSG_CMSG_CLOEXEC);
    if (size >= 0 || errno != ECONNRESET) break;
  }
  if (size < 0 && (errno == EAGAIN || errno == EINTR)) return Received::nothing;
  if (size < 0) return Received::closed;
  int number = -1;
  const cmsghdr* attached = CMSG_FIRSTHDR(&envelope.header);
  if (attached != nullptr && attached->cmsg_type == SCM_RIGHTS &&
      attached->cmsg_len == CMSG_LEN(sizeof number)) {
    std::memcpy(&number, CMSG_DATA(attached), sizeof number);
  }
  memory = Descriptor(number);
  // Only now, since an empty message may bring a descriptor too.
  if (size == 0) return Received::closed;
  const bool cut = (envelope.header.msg_flags & (MSG_TRUNC | MSG_CTRUNC)) != 0;
  return size == std::ssize(message) && !cut ? Received::message : Received::wrong_size;
}

void hang_up(const Descriptor& socket) { shutdown(socket.number(), SHUT_RDWR); }

void wait_for_any(std::span<const int> descriptors, int timeout_ms) {
  pollfd watched[max_watched]{};
  const std::size_t count = std::min(descriptors.size(), max_watched);
  for (std::size_t i = 0; i < count; ++i) watched[i] = {descriptors[i], POLLIN, 0};
  poll(watched, count, timeout_ms);
}

Descriptor create_event() { return Descriptor(eventfd(0, EFD_CLOEXEC)); }

void signal_event(const Descriptor& event) { eventfd_write(event.number(), 1); }

}  // namespace glbeam
