// The live link's calls to the operating system: a local socket, which on Windows is a named pipe, and memory
// that is passed over it.
// Nothing here blocks without a timeout or raises a signal. A failure leaves its reason in errno.
#pragma once

#include <cstddef>
#include <span>
#include <utility>

namespace glbeam {

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }

 private:
  int number_ = -1;
};

/// Zeroed memory that nobody can shrink, so that reading a mapping of it never faults.
Descriptor create_memory(std::size_t bytes);

class Mapping {
 public:
  Mapping() = default;
  /// Empty unless `memory` is as `create_memory` makes it.
  explicit Mapping(const Descriptor& memory);
  Mapping(Mapping&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  Mapping& operator=(Mapping&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Mapping();

  /// Puts other memory of the same size at the same address. On Windows nothing is there for a moment, and a
  /// failure may leave this empty.
  bool replace(const Descriptor& memory);
  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

 private:
  std::span<std::byte> bytes_;
};

/// GLBEAM_SERVER, or "default".
const char* server_name();
inline constexpr std::size_t max_server_name = 80;

/// Each user has their own names, and both ends refuse a peer that is another user.
Descriptor listen_as(const char* name);
Descriptor accept_client(const Descriptor& listener);
Descriptor connect_to(const char* name);

/// Sends a whole message or nothing.
bool send_message(const Descriptor& socket, std::span<const std::byte> message,
                  const Descriptor& memory = Descriptor());

enum class Received { message, nothing, wrong_size, closed };
Received receive_message(const Descriptor& socket, std::span<std::byte> message, Descriptor& memory);

/// Ends the conversation for both sides.
void hang_up(const Descriptor& socket);

inline constexpr std::size_t max_watched = 64;
/// Returns when one of them can be read, after the timeout (-1 for none), or on a signal.
void wait_for_any(std::span<const int> descriptors, int timeout_ms);

/// Can be read once it has been signalled.
Descriptor create_event();
void signal_event(const Descriptor& event);

}  // namespace glbeam
