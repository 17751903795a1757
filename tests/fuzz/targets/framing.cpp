#include "tests/fuzz/targets/framing.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <random>

#include "core/live/server.hpp"
#include "tests/live/blocks.hpp"

namespace glbeam::test {
namespace {

using live::Request;

constexpr std::size_t most_messages = 12;
constexpr std::uint16_t seed_frame_bytes = 4 * 256 * 4 * 2;

enum class Attached : std::uint8_t { nothing, memory, unsealed, read_only, no_memory, two, count };
enum class Then : std::uint8_t { wait, go_on, leave, count };

// One message of an input. Blocks have a target of their own; wild ones here would spend the time compiling.
struct Message {
  Request::Kind kind;
  std::uint32_t block, slot, tag;
  std::uint64_t count, bytes;
  std::uint16_t memory_bytes;
  std::int16_t extra_bytes;  ///< Beyond the size of a request.
  std::uint8_t contents;
  Attached attached;
  Then then;
  std::uint8_t unused;
};

template <class Choice>
Choice one_of(Choice any) {
  return static_cast<Choice>(static_cast<int>(any) % static_cast<int>(Choice::count));
}

live::Block block_number(int number) {
  live::Block block = number == 0 ? live::Block{} : live::forces_block();
  if (number == 2) block.parameters.raw_data_dimensions[0] *= 2;
  if (number == 3) block.filter_created[0] = 0;
  return block;
}

std::vector<Descriptor> attachments(const Message& message) {
  std::vector<Descriptor> all;
  const Attached kind = one_of(message.attached);
  if (kind == Attached::memory || kind == Attached::two) all.push_back(create_memory(message.memory_bytes));
  if (kind == Attached::no_memory || kind == Attached::two) all.push_back(create_event());
  if (kind == Attached::unsealed || kind == Attached::read_only) {
    const int memory = all.emplace_back(memfd_create("fuzz", MFD_ALLOW_SEALING)).number();
    if (ftruncate(memory, message.memory_bytes) != 0) throw std::runtime_error("no memory");
    if (kind == Attached::read_only) fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_WRITE);
  }
  return all;
}

// Not through `send_message`, which cannot attach two descriptors.
bool send_as_told(const Descriptor& socket, const Message& message) {
  const Request request{message.kind,
                        message.block,
                        message.slot,
                        message.tag,
                        message.count,
                        message.bytes,
                        block_number(message.contents % 4)};
  std::vector<char> bytes(std::max<std::ptrdiff_t>(std::ptrdiff_t{sizeof request} + message.extra_bytes, 0));
  std::copy_n(reinterpret_cast<const char*>(&request), std::min(bytes.size(), sizeof request), bytes.begin());
  iovec part{bytes.data(), bytes.size()};
  msghdr header{.msg_iov = &part, .msg_iovlen = 1};

  const std::vector<Descriptor> attached = attachments(message);
  alignas(cmsghdr) std::array<char, CMSG_SPACE(2 * sizeof(int))> control{};
  if (!attached.empty()) {
    const std::array numbers{attached.front().number(), attached.back().number()};
    header.msg_control = control.data();
    header.msg_controllen = CMSG_LEN(attached.size() * sizeof(int));
    cmsghdr* rights = CMSG_FIRSTHDR(&header);
    *rights = {header.msg_controllen, SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(CMSG_DATA(rights), numbers.data(), sizeof numbers);
  }
  return sendmsg(socket.number(), &header, MSG_NOSIGNAL) >= 0;
}

class Conversation {
 public:
  explicit Conversation(const std::string& server) : socket_(connect_to(server.c_str())) {
    if (!socket_ || !take_reply() || !refusal_.empty()) throw std::logic_error("the server gave no welcome");
  }

  std::string hold(std::string_view input) {
    if (input.size() < sizeof(Message)) return "there is no message";
    for (std::size_t count = 0; count < most_messages && input.size() >= sizeof(Message); ++count) {
      Message message{};
      std::memcpy(&message, input.data(), sizeof message);
      input.remove_prefix(sizeof message);
      if (!send_as_told(socket_, message)) return "the server takes no more";
      ++owed_;
      if (one_of(message.then) == Then::leave) return refusal_;
      if (one_of(message.then) == Then::wait && !take_replies()) return "dropped";
    }
    return take_replies() ? refusal_ : "dropped";
  }

 private:
  bool take_replies() {
    while (owed_ > 0) {
      if (!take_reply()) return false;
    }
    return true;
  }

  // A server that neither replies nor hangs up shows as the fuzzer's timeout.
  bool take_reply() {
    live::Reply reply{};
    Descriptor memory;
    Received received = Received::nothing;
    while (received == Received::nothing) {
      wait_for_any(std::array{socket_.number()}, -1);
      received = receive_message(socket_, std::as_writable_bytes(std::span(&reply, 1)), memory);
    }
    if (received == Received::closed) return false;
    if (received != Received::message || reply.cause[sizeof reply.cause - 1] != '\0')
      throw std::logic_error("a reply is malformed");
    if (reply.error != BeamformerLibErrorKind_None)
      refusal_ = fmt::format("error {}: {}", +reply.error, reply.cause);
    --owed_;
    return true;
  }

  Descriptor socket_;
  int owed_ = 1;
  std::string refusal_;
};

std::ptrdiff_t open_descriptors() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

struct OwnServer {
  GlThread gl_thread{{headless_context()}};
  live::Server server{gl_thread, {fmt::format("fuzz-{}-{:08x}", getpid(), std::random_device()())}};
  /// The driver opens a few of its own; a leak soon passes that.
  std::ptrdiff_t most_descriptors = open_descriptors() + 32;
};

}  // namespace

std::string talk_to_server(std::string_view input) {
  static OwnServer own;
  std::string refusal = Conversation(own.server.name()).hold(input);
  while (own.server.status().clients > 0) std::this_thread::yield();
  own.gl_thread.post([](gl::Programs& /*programs*/) {}).get();
  if (open_descriptors() > own.most_descriptors) throw std::logic_error("the server leaks descriptors");
  return refusal;
}

std::vector<std::string> framing_seeds() {
  const Message check{.kind = Request::Kind::check, .contents = 1};
  const Message frame{.kind = Request::Kind::frame,
                      .bytes = seed_frame_bytes,
                      .memory_bytes = seed_frame_bytes,
                      .attached = Attached::memory};
  const Message same_memory{.kind = Request::Kind::frame, .bytes = seed_frame_bytes};
  const auto fetch = [](Request::Kind kind, std::uint16_t bytes) {
    return Message{.kind = kind,
                   .slot = live::result_slot,
                   .count = 1,
                   .bytes = bytes,
                   .memory_bytes = bytes,
                   .attached = Attached::memory};
  };
  std::vector<std::string> seeds;
  for (const Message& last :
       {same_memory, fetch(Request::Kind::images, 4096), fetch(Request::Kind::own_image, 4096),
        fetch(Request::Kind::timings, sizeof(BeamformerComputeStatsTable))}) {
    const std::array messages{check, frame, last};
    seeds.emplace_back(reinterpret_cast<const char*>(messages.data()), sizeof messages);
  }
  return seeds;
}

}  // namespace glbeam::test
