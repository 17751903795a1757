#include "core/io/write/pending_file.hpp"

#include <cerrno>
#include <map>
#include <mutex>
#include <random>
#include <set>
#include <system_error>

#include "core/model/error.hpp"

namespace glbeam::io {
namespace {

struct FileRegister {
  std::mutex mutex;
  std::map<std::filesystem::path, std::filesystem::path> pending;  ///< From destination to temporary.
  std::set<std::filesystem::path> inputs;
};

FileRegister& file_register() {
  static FileRegister files;
  return files;
}

}  // namespace

PendingFile::PendingFile(std::filesystem::path target) : target_(std::move(target)) {
  std::error_code error;
  destination_ = std::filesystem::weakly_canonical(std::filesystem::absolute(target_, error), error);
  if (error) throw InputError("cannot write {}: {}", target_.string(), error.message());
  temporary_ = destination_.parent_path() / fmt::format(".glbeam-{:08x}.partial", std::random_device()());

  const std::scoped_lock lock(file_register().mutex);
  if (file_register().pending.contains(destination_)) {
    throw InputError("cannot write {}: it is named for two outputs", target_.string());
  }
  if (std::filesystem::exists(destination_)) {
    if (!std::filesystem::is_regular_file(destination_)) {
      throw InputError("cannot write {}: it is not a regular file", target_.string());
    }
    for (const auto& input : file_register().inputs) {
      if (std::filesystem::equivalent(input, destination_, error)) {
        throw InputError("cannot write {}: it is an input", target_.string());
      }
    }
  }
  stream_ = std::fopen(temporary_.c_str(), "wbx");
  if (stream_ == nullptr) {
    throw InputError("cannot write {}: {}", target_.string(), std::generic_category().message(errno));
  }
  file_register().pending.emplace(destination_, temporary_);
}

PendingFile::~PendingFile() {
  if (stream_ != nullptr) static_cast<void>(std::fclose(stream_));
  const std::scoped_lock lock(file_register().mutex);
  std::error_code ignored;
  std::filesystem::remove(temporary_, ignored);
  file_register().pending.erase(destination_);
}

void PendingFile::require_space(std::uintmax_t bytes) const {
  const std::filesystem::space_info disk = std::filesystem::space(temporary_);
  // Some network file systems report no size at all.
  if (disk.capacity != 0 && bytes > disk.available) {
    throw InputError("cannot write {}: it needs {} MB and the disk has {} MB free", target_.string(),
                     bytes / 1'000'000 + 1, disk.available / 1'000'000);
  }
}

void PendingFile::append(std::span<const std::byte> bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) fail();
}

void PendingFile::write_at(std::size_t offset, std::span<const std::byte> bytes) {
  if (std::fseek(stream_, static_cast<long>(offset), SEEK_SET) != 0) fail();
  append(bytes);
}

void PendingFile::close() {
  if (stream_ != nullptr && std::fclose(std::exchange(stream_, nullptr)) != 0) fail();
}

void PendingFile::commit() {
  close();
  const std::scoped_lock lock(file_register().mutex);
  std::error_code error;
  std::filesystem::rename(temporary_, destination_, error);
  if (error) throw std::system_error(error, "cannot write " + target_.string());
}

void PendingFile::fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + target_.string());
}

void protect_input(const std::filesystem::path& file) {
  const std::scoped_lock lock(file_register().mutex);
  std::error_code ignored;
  file_register().inputs.insert(std::filesystem::absolute(file, ignored));
}

void abandon_pending_files() {
  file_register().mutex.lock();
  std::error_code ignored;
  for (const auto& [destination, temporary] : file_register().pending)
    std::filesystem::remove(temporary, ignored);
}

}  // namespace glbeam::io
