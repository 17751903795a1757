// What the library of glbeam.h asks of the system beside its sockets. It may need nothing but libc.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>

#include "core/os/sockets.hpp"

namespace glbeam {

/// A server that a client has started for itself, or an encoder. No shell sees its arguments, a terminal's
/// Ctrl-C does not reach it, it opens no console, and it inherits no file.
class HelperProcess {
 public:
  HelperProcess() = default;
  HelperProcess(const HelperProcess&) = delete;
  HelperProcess& operator=(const HelperProcess&) = delete;
  /// Ends it at once, unless this process is a fork of the one that started it.
  ~HelperProcess();

  /// `words` end with null; a first one without a folder is looked for in PATH. A failure leaves its reason
  /// in errno.
  bool start(const char* const* words);
  [[nodiscard]] bool was_started() const { return process_ != 0; }
  /// Never waits. It also takes in what the helper has written to standard error, which could fill its pipe.
  bool runs();
  /// Once it no longer `runs`: whether it was killed, or gave a status other than 0.
  [[nodiscard]] bool has_failed() const { return failed_; }
  /// The end of what it has written.
  [[nodiscard]] const char* said() const { return said_; }

 private:
  /// Drops the oldest text to make room. `count` is under the size of `said_`.
  void add_to_said(const char* text, std::size_t count) {
    const std::size_t before = std::strlen(said_);
    const std::size_t kept = std::min(before, sizeof said_ - 1 - count);
    std::memmove(said_, said_ + before - kept, kept);
    std::memcpy(said_ + kept, text, count);
    said_[kept + count] = '\0';
  }

  std::intptr_t process_ = 0;
  int parent_ = 0;
  bool ended_ = false;
  bool failed_ = false;
  Descriptor errors_;
  char said_[1024]{};
};

/// In UTF-8, with its zero. False if it does not fit, or is gone.
bool current_folder(std::span<char> path);

void sleep_ms(int milliseconds);

}  // namespace glbeam
