// How a client and its server meet: at a named pipe that only their user may open.
#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "core/os/windows/descriptors.hpp"
#include "core/os/windows/operation.hpp"
#include "core/os/windows/user.hpp"

namespace glbeam {
namespace {

constexpr DWORD pipe_room = 256 << 10;  // For unread messages, each way.
constexpr ULONGLONG busy_patience_ms = 500;

// The name is in hexadecimal, since Windows ignores case and forbids some characters.
struct Address {
  Address(const char* space, const os::User& user, const char* name) {
    int length = std::snprintf(text, sizeof text, "%sglbeam-%s-", space, user.id());
    for (; *name != '\0'; ++name)
      length += std::snprintf(text + length, sizeof text - length, "%02x", static_cast<unsigned char>(*name));
  }

  char text[256 + 2 * max_server_name];
};

constexpr const char* pipe_space = R"(\\.\pipe\)";
// An event says that a server has the name. Its pipe could not: that lasts while a dead server's client holds
// it.
constexpr const char* claim_space = R"(Global\)";

Descriptor refusal(int reason) {
  errno = reason;
  return Descriptor();
}

HANDLE create_pipe(os::User& user, const char* name) {
  return CreateNamedPipeA(Address(pipe_space, user, name).text, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED,
                          PIPE_TYPE_MESSAGE | PIPE_READMODE_MESSAGE | PIPE_REJECT_REMOTE_CLIENTS,
                          PIPE_UNLIMITED_INSTANCES, pipe_room, pipe_room, 0, user.alone());
}

// Null if it runs as an administrator and we do not.
HANDLE open_peer(HANDLE pipe, BOOL (*find)(HANDLE, ULONG*)) {
  ULONG id = 0;
  return find(pipe, &id) ? OpenProcess(PROCESS_DUP_HANDLE, FALSE, id) : nullptr;
}

bool is_claimed(const os::User& user, const char* name) {
  HANDLE claim = OpenEventA(SYNCHRONIZE, FALSE, Address(claim_space, user, name).text);
  if (claim == nullptr) return GetLastError() != ERROR_FILE_NOT_FOUND;
  CloseHandle(claim);
  return true;
}

// A server admits one client at a time.
HANDLE open_pipe(const Address& address) {
  const ULONGLONG end = GetTickCount64() + busy_patience_ms;
  while (true) {
    // The server may learn who we are, but not act as us.
    HANDLE pipe =
        CreateFileA(address.text, GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING,
                    FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION, nullptr);
    if (pipe != INVALID_HANDLE_VALUE || GetLastError() != ERROR_PIPE_BUSY || GetTickCount64() >= end)
      return pipe;
    WaitNamedPipeA(address.text, 20);
  }
}

}  // namespace

// Not getenv: the host program may set the variable through another C runtime.
const char* server_name() {
  static char name[4 * (max_server_name + 2)];
  wchar_t wide[max_server_name + 2];
  const DWORD length = GetEnvironmentVariableW(L"GLBEAM_SERVER", wide, std::size(wide));
  if (length == 0) return "default";
  if (length >= std::size(wide)) *std::fill_n(wide, max_server_name + 1, L'?') = L'\0';  // Still too long.
  WideCharToMultiByte(CP_UTF8, 0, wide, -1, name, sizeof name, nullptr, nullptr);
  return name;
}

Descriptor listen_as(const char* name) {
  if (std::strlen(name) > max_server_name) return refusal(ENAMETOOLONG);
  os::User user;
  if (!user) return refusal(EACCES);
  HANDLE claim = CreateEventA(user.alone(), TRUE, FALSE, Address(claim_space, user, name).text);
  if (claim == nullptr) return refusal(EACCES);
  if (GetLastError() == ERROR_ALREADY_EXISTS) {
    CloseHandle(claim);
    return refusal(EADDRINUSE);
  }
  Descriptor listener = os::describe(os::Described::Kind::listener, create_pipe(user, name), claim);
  if (!listener) return listener;
  // Whoever made a pipe of this name first has set its rights.
  if (!user.owns(os::described(listener).handle)) return refusal(EACCES);
  std::strcpy(os::described(listener).name, name);
  return listener;
}

Descriptor accept_client(const Descriptor& listener) {
  os::Described& entry = os::described(listener);
  os::Operation arrival;
  arrival.begin(entry.handle, [&](OVERLAPPED* call) { return ConnectNamedPipe(entry.handle, call); });
  // The last is a client that has already left.
  const DWORD result = arrival.finish();
  if (result != ERROR_SUCCESS && result != ERROR_PIPE_CONNECTED && result != ERROR_NO_DATA)
    return refusal(EAGAIN);
  os::User user;
  HANDLE next = user ? create_pipe(user, entry.name) : INVALID_HANDLE_VALUE;
  if (next == INVALID_HANDLE_VALUE) {
    DisconnectNamedPipe(entry.handle);
    return refusal(ENOMEM);
  }
  HANDLE pipe = std::exchange(entry.handle, next);
  return os::describe(os::Described::Kind::connection, pipe, open_peer(pipe, GetNamedPipeClientProcessId));
}

Descriptor connect_to(const char* name) {
  if (std::strlen(name) > max_server_name) return refusal(ENAMETOOLONG);
  const os::User user;
  if (!user) return refusal(EACCES);
  if (!is_claimed(user, name)) return refusal(ECONNREFUSED);
  Descriptor socket =
      os::describe(os::Described::Kind::connection, open_pipe(Address(pipe_space, user, name)));
  if (!socket) return refusal(errno == ENOENT ? ECONNREFUSED : errno);
  os::Described& entry = os::described(socket);
  DWORD mode = PIPE_READMODE_MESSAGE;
  if (!user.owns(entry.handle)) return refusal(EACCES);
  if (!SetNamedPipeHandleState(entry.handle, &mode, nullptr, nullptr)) return refusal(ECONNREFUSED);
  entry.companion = open_peer(entry.handle, GetNamedPipeServerProcessId);
  return socket;
}

}  // namespace glbeam
