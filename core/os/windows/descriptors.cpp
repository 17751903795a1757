#include "core/os/windows/descriptors.hpp"

#include <cerrno>
#include <iterator>
#include <utility>

namespace glbeam {
namespace {

// Of a fixed size, so that any thread may read an entry while another adds one. The last stays empty.
os::Described descriptor_table[1024 + 1];
constexpr int most_descriptors = std::size(descriptor_table) - 1;

void close_handle(HANDLE handle) {
  if (handle != nullptr) CloseHandle(handle);
}

}  // namespace

Descriptor os::describe(Described::Kind kind, HANDLE handle, HANDLE companion) {
  if (handle == nullptr || handle == INVALID_HANDLE_VALUE) {
    note_failure();
    close_handle(companion);
    return Descriptor();
  }
  for (int number = 0; number < most_descriptors; ++number) {
    Described& entry = descriptor_table[number];
    if (entry.taken.exchange(true)) continue;
    entry.kind = kind;
    entry.handle = handle;
    entry.companion = companion;
    entry.bytes = 0;
    entry.hung_up = false;
    return Descriptor(number);
  }
  close_handle(handle);
  close_handle(companion);
  errno = EMFILE;
  return Descriptor();
}

os::Described& os::described(int number) { return descriptor_table[number < 0 ? most_descriptors : number]; }

bool os::note_failure() {
  switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
      errno = ENOENT;
      break;
    case ERROR_ACCESS_DENIED:
      errno = EACCES;
      break;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_COMMITMENT_LIMIT:
    case ERROR_NO_SYSTEM_RESOURCES:
      errno = ENOMEM;
      break;
    case ERROR_PIPE_BUSY:
    case ERROR_SEM_TIMEOUT:
    case ERROR_OPERATION_ABORTED:
      errno = EAGAIN;
      break;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
      errno = EPIPE;
      break;
    default:
      errno = EIO;
  }
  return false;
}

Descriptor::~Descriptor() {
  if (number_ < 0) return;
  os::Described& entry = os::described(number_);
  close_handle(std::exchange(entry.handle, nullptr));
  close_handle(std::exchange(entry.companion, nullptr));
  entry.taken = false;
}

Descriptor create_event() {
  return os::describe(os::Described::Kind::other, CreateEventW(nullptr, TRUE, FALSE, nullptr));
}

void signal_event(const Descriptor& event) { SetEvent(os::described(event).handle); }

}  // namespace glbeam
