#include "core/io/container/bytes.hpp"

#include <algorithm>
#include <cstring>

#include "core/model/error.hpp"
#include "core/model/parallel.hpp"
#include "core/os/input_file.hpp"

namespace glbeam::io {
namespace {

class FileBytes : public Bytes {
 public:
  explicit FileBytes(const std::filesystem::path& path)
      : name_(path.string()), size_(std::filesystem::file_size(path)), file_(path) {}

  [[nodiscard]] std::uint64_t size() const override { return size_; }
  [[nodiscard]] std::string file_name() const override { return name_; }
  [[nodiscard]] bool is_concurrent() const override { return true; }

 private:
  void read_within(std::uint64_t offset, std::span<std::byte> out) override {
    if (!file_.read(offset, out)) throw InputError("reading {} bytes at byte {} failed", out.size(), offset);
  }

  std::string name_;
  std::uint64_t size_ = 0;
  os::InputFile file_;
};

class MemoryBytes : public Bytes {
 public:
  explicit MemoryBytes(std::string contents) : contents_(std::move(contents)) {}

  [[nodiscard]] std::uint64_t size() const override { return contents_.size(); }
  [[nodiscard]] bool is_concurrent() const override { return true; }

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
  if (out.empty()) return;
  if (!is_concurrent()) return read_within(offset, out);
  parallel_runs(out.size(), 1, [&](std::size_t first, std::size_t count) {
    read_within(offset + first, out.subspan(first, count));
  });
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

BytesPtr file_bytes(const std::filesystem::path& path) {
  try {
    return std::make_shared<FileBytes>(path);
  } catch (const std::system_error& error) {
    throw InputError("cannot be read: {}", error.code().message());
  }
}

BytesPtr memory_bytes(std::string contents) { return std::make_shared<MemoryBytes>(std::move(contents)); }

}  // namespace glbeam::io
