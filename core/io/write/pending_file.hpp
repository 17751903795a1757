#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace glbeam::io {

/// An output that appears whole or not at all. It is written under a hidden name beside its target, and is
/// removed with this object unless it was committed.
class PendingFile {
 public:
  /// Throws an InputError if `target` cannot be created, is write-protected, is an input (see
  /// `protect_input`) or is like one (see `protect_recordings`).
  explicit PendingFile(std::filesystem::path target);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  [[nodiscard]] const std::filesystem::path& target() const { return target_; }
  /// For libraries that open the file themselves.
  [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }

  /// Throws an InputError if the disk has no room for so many more bytes.
  void require_space(std::uintmax_t bytes) const;

  void append(std::span<const std::byte> bytes);
  void append(std::string_view text) { append(std::as_bytes(std::span(text))); }
  /// Later appends follow these bytes.
  void write_at(std::size_t offset, std::span<const std::byte> bytes);

  /// Ends the writing, and throws if the disk did not take it all.
  void close();
  /// Closes the file and gives it its name, in place of any older file, whose mode it takes.
  void commit();

 private:
  [[noreturn]] void fail() const;
  void require_replaceable() const;

  std::filesystem::path target_;
  std::filesystem::path destination_;  ///< The target with its links followed.
  std::filesystem::path temporary_;
  std::FILE* stream_ = nullptr;
};

/// From now on, no PendingFile of this process replaces `file`, under any of its names.
void protect_input(const std::filesystem::path& file);

/// From now on, no PendingFile replaces a file that `is_recording`: `-o run_*.npy` with the output's name
/// forgotten makes the first recording the output. It takes the place of the test before, may open files, and
/// may throw for no.
void protect_recordings(std::function<bool(const std::filesystem::path&)> is_recording);

/// Removes every uncommitted file, and blocks all later use of one: for a process that is about to end.
void abandon_pending_files();

}  // namespace glbeam::io
