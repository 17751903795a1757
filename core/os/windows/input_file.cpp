#include "core/os/input_file.hpp"

#include <windows.h>

#include <algorithm>

namespace glbeam::os {

// Windows lets reads of one handle run side by side only if it is overlapped.
InputFile::InputFile(const std::filesystem::path& path)
    : handle_(reinterpret_cast<std::intptr_t>(
          CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                      nullptr, OPEN_EXISTING, FILE_FLAG_OVERLAPPED, nullptr))) {
  if (reinterpret_cast<HANDLE>(handle_) == INVALID_HANDLE_VALUE)
    throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
}

InputFile::~InputFile() { CloseHandle(reinterpret_cast<HANDLE>(handle_)); }

bool InputFile::read(std::uint64_t offset, std::span<std::byte> out) const {
  auto* file = reinterpret_cast<HANDLE>(handle_);
  HANDLE done = CreateEventW(nullptr, TRUE, FALSE, nullptr);
  if (done == nullptr) return false;
  while (!out.empty()) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32);
    place.hEvent = done;
    const auto wanted = static_cast<DWORD>(std::min<std::size_t>(out.size(), 1 << 30));
    DWORD count = 0;
    if (!ReadFile(file, out.data(), wanted, nullptr, &place) && GetLastError() != ERROR_IO_PENDING) break;
    if (!GetOverlappedResult(file, &place, &count, TRUE) || count == 0) break;
    offset += count;
    out = out.subspan(count);
  }
  CloseHandle(done);
  return out.empty();
}

}  // namespace glbeam::os
