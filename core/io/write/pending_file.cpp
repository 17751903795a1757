#include "core/io/write/pending_file.hpp"

#include <cerrno>
#include <map>
#include <mutex>
#include <random>
#include <set>
#include <system_error>
#include <tuple>
#include <utility>

#include "core/model/error.hpp"
#include "core/os/files.hpp"
#include "core/os/partial_files.hpp"
#include "core/os/permissions.hpp"

namespace glbeam::io {
namespace {

struct FileRegister {
  std::mutex mutex;
  std::map<std::filesystem::path, std::filesystem::path> pending;  ///< From destination to temporary.
  std::set<std::filesystem::path> inputs;
  std::function<bool(const std::filesystem::path&)> is_recording;
  std::set<std::filesystem::path> tidied;  ///< Folders.
};

FileRegister& file_register() {
  static FileRegister files;
  return files;
}

// Opening a file to see what it holds does not make it an input.
thread_local bool looking_at_target = false;

bool holds_recording(const std::filesystem::path& file) {
  std::unique_lock lock(file_register().mutex);
  const auto is_recording = file_register().is_recording;
  lock.unlock();
  looking_at_target = true;
  bool found = false;
  try {
    found = is_recording && is_recording(file);
  } catch (const std::exception&) {
    found = false;
  }
  looking_at_target = false;
  return found;
}

}  // namespace

PendingFile::PendingFile(std::filesystem::path target) : target_(std::move(target)) {
  std::error_code error;
  destination_ = std::filesystem::weakly_canonical(std::filesystem::absolute(target_, error), error);
  if (error) throw InputError("cannot write {}: {}", target_.string(), error.message());
  temporary_ = destination_.parent_path() / os::new_partial_name();
  require_replaceable();
  if (std::filesystem::exists(destination_) && holds_recording(destination_)) {
    throw InputError(
        "cannot write {}: it holds channel data, like the input; was the output's name left out? To replace "
        "it, delete it first",
        target_.string());
  }

  const std::scoped_lock lock(file_register().mutex);
  if (file_register().pending.contains(destination_)) {
    throw InputError("cannot write {}: it is named for two outputs", target_.string());
  }
  if (file_register().tidied.insert(destination_.parent_path()).second)
    os::remove_stale_partials(destination_.parent_path());
  stream_ = os::create_file(temporary_);
  if (stream_ == nullptr) {
    throw InputError("cannot write {}: {}", target_.string(), std::generic_category().message(errno));
  }
  // Already now, so that what was private is never open to others.
  os::copy_permissions(destination_, temporary_);
  file_register().pending.emplace(destination_, temporary_);
}

void PendingFile::require_replaceable() const {
  const std::filesystem::file_status status = std::filesystem::status(destination_);
  if (!std::filesystem::exists(status)) return;
  if (!std::filesystem::is_regular_file(status))
    throw InputError("cannot write {}: it is not a regular file", target_.string());
  const std::scoped_lock lock(file_register().mutex);
  for (const auto& input : file_register().inputs) {
    if (std::error_code ignored; std::filesystem::equivalent(input, destination_, ignored))
      throw InputError("cannot write {}: it is an input", target_.string());
  }
  // Renaming asks only the folder's permission.
  if (os::is_write_protected(destination_))
    throw InputError("cannot write {}: it is write-protected", target_.string());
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
  if (!os::seek(stream_, offset)) fail();
  append(bytes);
}

void PendingFile::close() {
  if (stream_ != nullptr && std::fclose(std::exchange(stream_, nullptr)) != 0) fail();
}

void PendingFile::commit() {
  close();
  require_replaceable();
  os::copy_permissions(destination_, temporary_);
  const std::scoped_lock lock(file_register().mutex);
  if (const std::error_code error = os::replace_file(temporary_, destination_))
    throw std::system_error(error, "cannot write " + target_.string());
}

void PendingFile::fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + target_.string());
}

void protect_input(const std::filesystem::path& file) {
  if (looking_at_target) return;
  const std::scoped_lock lock(file_register().mutex);
  std::error_code ignored;
  file_register().inputs.insert(std::filesystem::absolute(file, ignored));
}

void protect_recordings(std::function<bool(const std::filesystem::path&)> is_recording) {
  const std::scoped_lock lock(file_register().mutex);
  file_register().is_recording = std::move(is_recording);
}

void abandon_pending_files() {
  file_register().mutex.lock();
  for (const auto& [destination, temporary] : file_register().pending) os::remove_open_file(temporary);
}

}  // namespace glbeam::io
