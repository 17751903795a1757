// What the fuzzers have found.
#include <gtest/gtest.h>
#include <sys/socket.h>

#include <array>
#include <filesystem>

#include "core/os/sockets.hpp"

namespace glbeam::live {
namespace {

TEST(Framing, AnEmptyMessageLeavesNoDescriptorOpen) {
  std::array<int, 2> ends{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()), 0);
  const Descriptor client(ends[0]);
  const Descriptor server(ends[1]);
  const auto open_count = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  };
  const auto before = open_count();
  {
    ASSERT_TRUE(send_message(client, {}, create_memory(64)));
    std::array<std::byte, 8> message{};
    Descriptor memory;
    EXPECT_EQ(receive_message(server, message, memory), Received::closed);
  }
  EXPECT_EQ(open_count(), before);
}

}  // namespace
}  // namespace glbeam::live
