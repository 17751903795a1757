#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

namespace glbeam::os {

/// A file that several threads may read at once, and that other programs may replace meanwhile.
class InputFile {
 public:
  /// Throws std::system_error.
  explicit InputFile(const std::filesystem::path& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  /// False unless it fills `out`.
  [[nodiscard]] bool read(std::uint64_t offset, std::span<std::byte> out) const;

 private:
  std::intptr_t handle_;
};

}  // namespace glbeam::os
