#include "core/os/input_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace glbeam::os {

InputFile::InputFile(const std::filesystem::path& path) : handle_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (handle_ < 0) throw std::system_error(errno, std::generic_category());
}

InputFile::~InputFile() { close(static_cast<int>(handle_)); }

bool InputFile::read(std::uint64_t offset, std::span<std::byte> out) const {
  while (!out.empty()) {
    const ssize_t count =
        pread(static_cast<int>(handle_), out.data(), out.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    offset += count;
    out = out.subspan(count);
  }
  return true;
}

}  // namespace glbeam::os
