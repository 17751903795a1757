// What the live link counts on, from each system.
#include <gtest/gtest.h>

#include <cerrno>
#include <chrono>
#include <thread>
#include <vector>

#include "core/live/protocol/messages.hpp"
#include "tests/os/link.hpp"

namespace glbeam::test {
namespace {

Received next_note(const Descriptor& socket) {
  Note note{};
  Descriptor memory;
  return receive_message(socket, note, memory);
}

double seconds_waited(const std::vector<int>& watched, int timeout_ms) {
  const auto start = std::chrono::steady_clock::now();
  wait_for_any(watched, timeout_ms);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

TEST(Sockets, ANameHasOneServerAndIsFreeAfterItEvenWhileAClientLingers) {
  Link link;
  ASSERT_TRUE(link.server);
  EXPECT_FALSE(listen_as(link.name.c_str()));
  EXPECT_EQ(errno, EADDRINUSE);
  link.server = Descriptor();
  link.listener = Descriptor();
  EXPECT_FALSE(connect_to(link.name.c_str()));
  EXPECT_EQ(errno, ECONNREFUSED);
  EXPECT_TRUE(Link{link.name}.server);
}

TEST(Sockets, NamesAreAnyTextUpToTheLimit) {
  const std::string name = unused_server_name() + "\\é/a";
  const Link one{name};
  EXPECT_TRUE(one.server);
  EXPECT_TRUE(Link{name.substr(0, name.size() - 1) + "A"}.server);
  EXPECT_TRUE(Link{name + std::string(max_server_name - name.size(), 'x')}.server);
  EXPECT_FALSE(listen_as(std::string(max_server_name + 1, 'x').c_str()));
  EXPECT_EQ(errno, ENAMETOOLONG);
}

TEST(Sockets, MemoryGoesBothWaysAndOutlastsItsSender) {
  Link link;
  ASSERT_TRUE(send_message(link.server, Note{}, memory_holding(1)));
  EXPECT_EQ(first_byte_received(link.client), 1);
  ASSERT_TRUE(send_message(link.client, Note{}, memory_holding(2)));
  link.client = Descriptor();
  EXPECT_FALSE(send_message(link.server, Note{}));
  hang_up(link.server);
  EXPECT_EQ(first_byte_received(link.server), 2);
  EXPECT_EQ(next_note(link.server), Received::closed);
}

TEST(Sockets, ManyRequestsWaitUnreadAndAFullSocketRefusesMore) {
  const Link link;
  std::vector<std::byte> request(sizeof(live::Request));
  int sent = 0;
  while (sent < 10'000 && send_message(link.client, request)) ++sent;
  EXPECT_GE(sent, 12);
  EXPECT_LT(sent, 10'000);
  int received = 0;
  for (Descriptor memory; receive_message(link.server, request, memory) == Received::message;) ++received;
  EXPECT_EQ(received, sent);
  EXPECT_EQ(next_note(link.server), Received::nothing);
}

TEST(Sockets, AMessageOfAnotherSizeIsToldApart) {
  const Link link;
  for (const std::size_t size : {7, 9}) {
    ASSERT_TRUE(send_message(link.client, std::vector<std::byte>(size)));
    EXPECT_EQ(next_note(link.server), Received::wrong_size);
  }
}

TEST(Sockets, HangingUpLosesNoMessage) {
  const Link link;
  ASSERT_TRUE(send_message(link.server, Note{}));
  hang_up(link.server);
  EXPECT_EQ(next_note(link.client), Received::message);
  EXPECT_EQ(next_note(link.client), Received::closed);
  EXPECT_EQ(next_note(link.server), Received::closed);
}

TEST(Sockets, AWaitEndsForAMessageAClientAnEventOrALeavingPeer) {
  constexpr int long_ms = 20'000;
  Link link;
  const Descriptor event = create_event();
  const std::vector watched{event.number(), link.listener.number(), link.server.number()};
  const auto wakes = [&](auto cause) {
    const std::jthread later([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      cause();
    });
    return seconds_waited(watched, long_ms) < 10;
  };
  EXPECT_GE(seconds_waited(watched, 200), 0.15);
  EXPECT_TRUE(wakes([&] { send_message(link.client, Note{}); }));
  EXPECT_EQ(next_note(link.server), Received::message);
  EXPECT_TRUE(wakes([&] { connect_to(link.name.c_str()); }));
  EXPECT_TRUE(accept_client(link.listener));
  EXPECT_GE(seconds_waited(watched, 200), 0.15);
  EXPECT_TRUE(wakes([&] { link.client = Descriptor(); }));
  signal_event(event);
  EXPECT_LT(seconds_waited({event.number()}, long_ms), 10);
}

TEST(Sockets, ReplacedMemoryKeepsItsAddress) {
  Mapping mapping(memory_holding(1));
  const std::byte* address = mapping.bytes().data();
  EXPECT_EQ(mapping.bytes().size(), 100U);
  EXPECT_FALSE(mapping.replace(memory_holding(2, 101)));
  ASSERT_TRUE(mapping.replace(memory_holding(3)));
  EXPECT_EQ(static_cast<int>(*address), 3);
}

}  // namespace
}  // namespace glbeam::test
