#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <utility>

namespace glbeam::io {

/// Bytes that can be read at any offset: a file, a block of memory or a compressed stream.
class Bytes {
 public:
  Bytes() = default;
  Bytes(const Bytes&) = delete;
  Bytes& operator=(const Bytes&) = delete;
  virtual ~Bytes() = default;

  [[nodiscard]] virtual std::uint64_t size() const = 0;

  /// Throws an InputError unless `count` bytes lie at `offset`.
  void require(std::uint64_t offset, std::uint64_t count) const;
  void read(std::uint64_t offset, std::span<std::byte> out);
  /// Up to `count` bytes from `offset`; fewer at the end.
  std::string peek(std::uint64_t offset, std::size_t count);

 private:
  virtual void read_within(std::uint64_t offset, std::span<std::byte> out) = 0;
};

using BytesPtr = std::shared_ptr<Bytes>;

/// A file's size and time, which change when it does.
using FileStamp = std::pair<std::uintmax_t, std::filesystem::file_time_type>;
FileStamp file_stamp(const std::filesystem::path& path);
void require_unchanged(const std::filesystem::path& path, const FileStamp& stamp);

BytesPtr file_bytes(const std::filesystem::path& path);
BytesPtr memory_bytes(std::string contents);

/// The zlib stream that takes `count` bytes at `offset`. Once passed, any place in it is quick to return to.
/// Its size is an upper bound, since only inflating all of it would tell.
BytesPtr inflated_bytes(BytesPtr compressed, std::uint64_t offset, std::uint64_t count);

}  // namespace glbeam::io
