// GCC's library takes \\server\share for a folder of the current drive. So system.cmake has the linker lead
// each call that would drop a backslash here. The names are those of the functions in std::filesystem,
// mangled.
#include <windows.h>

#include <filesystem>

namespace glbeam::os {

using Path = std::filesystem::path;

Path real_absolute(const Path&, std::error_code&) asm(
    "__real__ZNSt10filesystem8absoluteERKNS_7__cxx114pathERSt10error_code");
Path real_canonical(const Path&, std::error_code&) asm(
    "__real__ZNSt10filesystem9canonicalERKNS_7__cxx114pathERSt10error_code");
Path real_weakly_canonical(const Path&, std::error_code&) asm(
    "__real__ZNSt10filesystem16weakly_canonicalERKNS_7__cxx114pathERSt10error_code");
Path real_lexically_normal(const Path&) asm("__real__ZNKSt10filesystem7__cxx114path16lexically_normalEv");

Path own_absolute(const Path& path) asm("__wrap__ZNSt10filesystem8absoluteERKNS_7__cxx114pathE");
Path own_absolute(const Path& path, std::error_code& error) asm(
    "__wrap__ZNSt10filesystem8absoluteERKNS_7__cxx114pathERSt10error_code");
Path own_canonical(const Path& path, std::error_code& error) asm(
    "__wrap__ZNSt10filesystem9canonicalERKNS_7__cxx114pathERSt10error_code");
Path own_weakly_canonical(const Path& path, std::error_code& error) asm(
    "__wrap__ZNSt10filesystem16weakly_canonicalERKNS_7__cxx114pathERSt10error_code");
Path own_lexically_normal(const Path& path) asm("__wrap__ZNKSt10filesystem7__cxx114path16lexically_normalEv");
std::filesystem::space_info own_space(const Path& file) asm(
    "__wrap__ZNSt10filesystem5spaceERKNS_7__cxx114pathE");

namespace {

bool is_on_network(const Path& path) { return path.native().find_first_not_of(L"/\\") == 2; }

Path full_path(const Path& path, std::error_code& error) {
  std::wstring full(GetFullPathNameW(path.c_str(), 0, nullptr, nullptr), L'\0');
  full.resize(GetFullPathNameW(path.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr));
  error = full.empty() ? std::make_error_code(std::errc::invalid_argument) : std::error_code();
  return full;
}

// The current folder may be on the network too.
Path full_path_or(Path (*real)(const Path&, std::error_code&), const Path& path, std::error_code& error) {
  const Path full = full_path(path, error);
  return is_on_network(full) ? full : real(path, error);
}

}  // namespace

Path own_absolute(const Path& path) {
  std::error_code error;
  Path full = own_absolute(path, error);
  if (error) throw std::filesystem::filesystem_error("cannot make absolute path", path, error);
  return full;
}

Path own_absolute(const Path& path, std::error_code& error) {
  return full_path_or(real_absolute, path, error);
}

Path own_canonical(const Path& path, std::error_code& error) {
  return full_path_or(real_canonical, path, error);
}

Path own_weakly_canonical(const Path& path, std::error_code& error) {
  return full_path_or(real_weakly_canonical, path, error);
}

Path own_lexically_normal(const Path& path) {
  std::error_code ignored;
  return is_on_network(path) ? full_path(path, ignored) : real_lexically_normal(path);
}

std::filesystem::space_info own_space(const Path& file) {
  ULARGE_INTEGER capacity{};
  ULARGE_INTEGER free{};
  ULARGE_INTEGER available{};
  if (!GetDiskFreeSpaceExW(own_absolute(file).remove_filename().c_str(), &available, &capacity, &free)) {
    const std::error_code error(static_cast<int>(GetLastError()), std::system_category());
    throw std::filesystem::filesystem_error("cannot get free space", file, error);
  }
  return {capacity.QuadPart, free.QuadPart, available.QuadPart};
}

}  // namespace glbeam::os
