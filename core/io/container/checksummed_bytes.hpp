#pragma once

#include <atomic>
#include <functional>
#include <future>

#include "core/io/container/bytes.hpp"

namespace glbeam::io {

/// Bytes with one checksum, at their end. Reading up to there checks it; otherwise `verify` goes through the
/// rest on a thread of its own.
class ChecksummedBytes : public Bytes {
 public:
  explicit ChecksummedBytes(std::string file_name) : file_name_(std::move(file_name)) {}
  ~ChecksummedBytes() override;

  [[nodiscard]] bool verified() const final { return verified_; }
  bool verify(std::chrono::milliseconds patience) final;

 protected:
  /// Goes through one more piece, and tells whether the checksum was reached. Throws an InputError for
  /// damage.
  using Step = std::function<bool()>;
  /// Starts where reading has got to. It runs on another thread, so it must not use this object.
  virtual Step check_of_rest() = 0;

  void set_verified() { verified_ = true; }

 private:
  std::string file_name_;
  std::atomic<bool> verified_ = false;
  std::atomic<bool> abandoned_ = false;
  std::shared_future<void> check_;
};

}  // namespace glbeam::io
