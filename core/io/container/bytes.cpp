#include "core/io/container/bytes.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <mutex>

#include "core/model/error.hpp"

namespace glbeam::io {
namespace {

class FileBytes : public Bytes {
 public:
  explicit FileBytes(const std::filesystem::path& path) : name_(path.string()) {
    std::error_code error;
    size_ = std::filesystem::file_size(path, error);
    if (!error) {
      stream_.open(path, std::ios::binary);
      if (!stream_) error.assign(errno, std::generic_category());
    }
    if (error) throw InputError("cannot be read: {}", error.message());
  }

  [[nodiscard]] std::uint64_t size() const override { return size_; }
  [[nodiscard]] std::string file_name() const override { return name_; }

 private:
  void read_within(std::uint64_t offset, std::span<std::byte> out) override {
    const std::scoped_lock lock(mutex_);
    stream_.clear();
    stream_.seekg(static_cast<std::streamoff>(offset));
    if (!stream_.read(reinterpret_cast<char*>(out.data()), static_cast<std::streamsize>(out.size()))) {
      throw InputError("reading {} bytes at byte {} failed", out.size(), offset);
    }
  }

  std::string name_;
  std::mutex mutex_;
  std::ifstream stream_;
  std::uint64_t size_ = 0;
};

class MemoryBytes : public Bytes {
 public:
  explicit MemoryBytes(std::string contents) : contents_(std::move(contents)) {}

  [[nodiscard]] std::uint64_t size() const override { return contents_.size(); }

 private:
  void read_within(std::uint64_t offset, std::span<std::byte> out) override {
    std::memcpy(out.data(), &contents_[offset], out.size());
  }

  std::string contents_;
};

}  // namespace

void Bytes::require(std::uint64_t offset, std::uint64_t count) const {
  if (offset > size() || count > size() - offset) {
    throw InputError("truncated: expected {} bytes from byte {}, found {}", count, offset,
                     size() - std::min(offset, size()));
  }
}

void Bytes::read(std::uint64_t offset, std::span<std::byte> out) {
  require(offset, out.size());
  if (!out.empty()) read_within(offset, out);
}

std::string Bytes::peek(std::uint64_t offset, std::size_t count) {
  if (offset >= size()) return {};
  std::string text(std::min<std::uint64_t>(count, size() - offset), '\0');
  read(offset, std::as_writable_bytes(std::span(text)));
  return text;
}

FileStamp file_stamp(const std::filesystem::path& path) {
  std::error_code ignored;
  return {std::filesystem::file_size(path, ignored), std::filesystem::last_write_time(path, ignored)};
}

void require_unchanged(const std::filesystem::path& path, const FileStamp& stamp) {
  if (file_stamp(path) != stamp)
    throw InputError("the file was changed or removed while it was open; open it again");
}

BytesPtr file_bytes(const std::filesystem::path& path) { return std::make_shared<FileBytes>(path); }

BytesPtr memory_bytes(std::string contents) { return std::make_shared<MemoryBytes>(std::move(contents)); }

}  // namespace glbeam::io
