#include "bindings/client/system.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

#include "core/os/process.hpp"
#include "core/os/threads.hpp"

namespace glbeam::client {
namespace {

constexpr std::int64_t answer_timeout_ms = 500;

struct CopiedPart {
  std::byte* to;
  const std::byte* from;
  std::size_t bytes;
};

void copy_part(void* argument) {
  const auto* part = static_cast<const CopiedPart*>(argument);
  std::memcpy(part->to, part->from, part->bytes);
}

}  // namespace

Deadline::Deadline(std::int64_t timeout_ms) : start_ns_(os::steady_ns()), timeout_ms_(timeout_ms) {}

Deadline Deadline::for_answers() const {
  Deadline later = *this;
  if (timeout_ms_ == 0) later.timeout_ms_ = answer_timeout_ms;
  return later;
}

int Deadline::remaining_ms() const {
  if (timeout_ms_ < 0) return -1;
  return static_cast<int>(
      std::clamp<std::int64_t>(timeout_ms_ - (os::steady_ns() - start_ns_) / 1'000'000, 0, INT_MAX));
}

int process_id() { return os::process_id(); }

void copy_on_threads(std::byte* to, const std::byte* from, std::size_t bytes) {
  constexpr std::size_t least_part = 4 << 20;
  constexpr std::size_t most_threads = 8;
  static const std::size_t processors = std::clamp<std::size_t>(os::processor_count(), 1, most_threads);
  const std::size_t count = std::clamp<std::size_t>(bytes / least_part, 1, processors);
  CopiedPart parts[most_threads]{};
  os::SideThread threads[most_threads];
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t begin = bytes * i / count;
    parts[i] = {to + begin, from + begin, bytes * (i + 1) / count - begin};
    if (i + 1 < count) threads[i].start(copy_part, &parts[i]);
  }
  copy_part(&parts[count - 1]);
}

}  // namespace glbeam::client
