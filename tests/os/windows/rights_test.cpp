// Who may use a pipe, and what may be replaced.
#include <windows.h>
// These need the one above.
#include <aclapi.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sddl.h>

#include <fstream>

#include "core/io/write/pending_file.hpp"
#include "core/os/windows/descriptors.hpp"
#include "core/os/windows/user.hpp"
#include "tests/os/link.hpp"
#include "tests/support/files.hpp"

namespace glbeam::test {
namespace {

TEST(Pipes, OnlyTheirUserHasRightsToThem) {
  const Link link;
  PACL rights = nullptr;
  PSECURITY_DESCRIPTOR whole = nullptr;
  ASSERT_EQ(GetSecurityInfo(os::described(link.client).handle, SE_KERNEL_OBJECT, DACL_SECURITY_INFORMATION,
                            nullptr, nullptr, &rights, nullptr, &whole),
            DWORD{ERROR_SUCCESS});
  ASSERT_NE(rights, nullptr);
  ASSERT_EQ(rights->AceCount, 1);
  void* entry = nullptr;
  GetAce(rights, 0, &entry);
  char* holder = nullptr;
  ConvertSidToStringSidA(&static_cast<ACCESS_ALLOWED_ACE*>(entry)->SidStart, &holder);
  EXPECT_STREQ(holder, os::User().id());
}

// wine lets anyone name any owner, so that this can stand in for another user's server.
TEST(Pipes, AnotherOwnersIsRefusedByClientsAndServers) {
  const std::string name = unused_server_name();
  std::string address = fmt::format("glbeam-{}-", os::User().id());
  for (const char letter : name) address += fmt::format("{:02x}", letter);
  SECURITY_ATTRIBUTES guests{.nLength = sizeof guests};
  ConvertStringSecurityDescriptorToSecurityDescriptorA("O:BGD:(A;;GA;;;WD)", SDDL_REVISION_1,
                                                       &guests.lpSecurityDescriptor, nullptr);
  const Descriptor pipe = os::describe(
      os::Described::Kind::other, CreateNamedPipeA((R"(\\.\pipe\)" + address).c_str(), PIPE_ACCESS_DUPLEX,
                                                   PIPE_TYPE_MESSAGE | PIPE_READMODE_MESSAGE,
                                                   PIPE_UNLIMITED_INSTANCES, 0, 0, 0, &guests));
  ASSERT_TRUE(pipe);
  EXPECT_FALSE(listen_as(name.c_str()));
  EXPECT_EQ(errno, EACCES);
  const Descriptor claim = os::describe(os::Described::Kind::other,
                                        CreateEventA(nullptr, TRUE, FALSE, ("Global\\" + address).c_str()));
  EXPECT_FALSE(connect_to(name.c_str()));
  EXPECT_EQ(errno, EACCES);
}

// As when the client runs as an administrator and the server does not.
TEST(Pipes, MemoryGoesBothWaysWhenOnlyOneSideMayOpenTheOther) {
  const Link link;
  CloseHandle(std::exchange(os::described(link.server).companion, nullptr));
  ASSERT_TRUE(send_message(link.server, Note{}, memory_holding(1)));
  EXPECT_EQ(first_byte_received(link.client), 1);
  ASSERT_TRUE(send_message(link.client, Note{}, memory_holding(2)));
  EXPECT_EQ(first_byte_received(link.server), 2);
}

TEST(Files, OneThatIsOpenIsKeptAndNamed) {
  const TemporaryFolder folder;
  write_file(folder / "shown.npy", "old");
  const std::ifstream reader(folder / "shown.npy");
  EXPECT_THAT(
      [&] { io::PendingFile(folder / "shown.npy").commit(); },
      testing::ThrowsMessage<std::system_error>(testing::HasSubstr("shown.npy: it is open in a program")));
  EXPECT_EQ(read_file(folder / "shown.npy"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

}  // namespace
}  // namespace glbeam::test
