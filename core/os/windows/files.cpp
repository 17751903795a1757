#include "core/os/files.hpp"

#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>

#include <array>
#include <string_view>

namespace glbeam::os {

namespace {

// Windows says only that access is denied.
struct FileInUse : std::error_category {
  [[nodiscard]] const char* name() const noexcept override { return "file in use"; }
  [[nodiscard]] std::string message(int /*code*/) const override {
    return "it is open in a program, or may not be replaced";
  }
};

bool has_name(HANDLE file, std::wstring_view name) {
  static std::array<wchar_t, 1 << 15> path;
  if (file == INVALID_HANDLE_VALUE || GetFileType(file) != FILE_TYPE_DISK) return false;
  const DWORD length = GetFinalPathNameByHandleW(file, path.data(), path.size(), VOLUME_NAME_NT);
  return length < path.size() && std::wstring_view(path.data(), length).ends_with(name);
}

}  // namespace

std::FILE* create_file(const std::filesystem::path& file) {
  const int number =
      _wopen(file.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
  return number < 0 ? nullptr : _fdopen(number, "wb");
}

bool seek(std::FILE* stream, std::uint64_t offset) {
  return fseeko64(stream, static_cast<off64_t>(offset), SEEK_SET) == 0;
}

std::error_code replace_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  // A virus scanner or an indexer holds a new file for a moment.
  for (int attempt = 0; attempt < 10; ++attempt) {
    if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING)) return {};
    const DWORD error = GetLastError();
    if (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION)
      return {static_cast<int>(error), std::system_category()};
    Sleep(50);
  }
  static const FileInUse in_use;
  return {1, in_use};
}

// An open file cannot be deleted, and other threads may still write to its descriptors, so those are led to
// NUL.
void remove_open_file(const std::filesystem::path& file) {
  constexpr int most_descriptors = 2048;
  const std::wstring_view path = file.native();
  const std::wstring_view name = path.substr(path.find_last_of(L"/\\") + 1);
  const int nowhere = _wopen(L"NUL", _O_RDWR | _O_BINARY);
  for (int number = 3; number < most_descriptors; ++number) {
    if (has_name(reinterpret_cast<HANDLE>(_get_osfhandle(number)), name)) _dup2(nowhere, number);
  }
  _close(nowhere);
  DeleteFileW(file.c_str());
}

}  // namespace glbeam::os
