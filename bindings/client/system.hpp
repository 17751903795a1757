// The library's own calls to the operating system.
#pragma once

#include <cstddef>
#include <cstdint>

namespace glbeam::client {

/// When a call must return.
class Deadline {
 public:
  /// Negative for never.
  explicit Deadline(std::int64_t timeout_ms);

  /// The same, but that a timeout of 0 leaves a server time to answer what needs no beamforming.
  [[nodiscard]] Deadline for_answers() const;
  /// -1 for ever.
  [[nodiscard]] int remaining_ms() const;

 private:
  std::int64_t start_ns_;
  std::int64_t timeout_ms_;
};

int process_id();

/// One thread copies at a fraction of the rate that a scanner can deliver.
void copy_on_threads(std::byte* to, const std::byte* from, std::size_t bytes);

}  // namespace glbeam::client
