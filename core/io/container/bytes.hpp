#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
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

  /// Empty unless this is a file.
  [[nodiscard]] virtual std::string file_name() const { return {}; }
  /// Several threads may read it at once, and long reads are shared among them.
  [[nodiscard]] virtual bool is_concurrent() const { return false; }
  /// False while there is a checksum that has not been reached.
  [[nodiscard]] virtual bool verified() const { return true; }
  /// As `Source::verify`.
  virtual bool verify(std::chrono::milliseconds /*patience*/) { return true; }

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

/// What a ZIP archive states about a member.
struct ZipContents {
  std::uint64_t size = 0;
  std::uint32_t crc = 0;
};

/// The CRC-32 of the bytes that gave `crc`, and then `bytes`.
std::uint32_t continued_crc(std::uint32_t crc, std::span<const std::byte> bytes);

/// The zlib stream that takes `count` bytes at `offset`. Once passed, any place in it is quick to return to.
/// Its size is an upper bound, since only inflating all of it would tell. With `zip` it is the bare
/// deflated stream of an archive's member.
BytesPtr inflated_bytes(BytesPtr compressed, std::uint64_t offset, std::uint64_t count,
                        std::optional<ZipContents> zip = std::nullopt);

}  // namespace glbeam::io
