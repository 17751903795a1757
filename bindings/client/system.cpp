#include "bindings/client/system.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <ctime>

namespace glbeam::client {
namespace {

constexpr std::int64_t answer_timeout_ms = 500;

std::int64_t now_ns() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

struct CopiedPart {
  std::byte* to;
  const std::byte* from;
  std::size_t bytes;
  pthread_t thread;
  bool on_thread;
};

void* copy_part(void* argument) {
  const auto* part = static_cast<const CopiedPart*>(argument);
  std::memcpy(part->to, part->from, part->bytes);
  return nullptr;
}

}  // namespace

Deadline::Deadline(std::int64_t timeout_ms) : start_ns_(now_ns()), timeout_ms_(timeout_ms) {}

Deadline Deadline::for_answers() const {
  Deadline later = *this;
  if (timeout_ms_ == 0) later.timeout_ms_ = answer_timeout_ms;
  return later;
}

int Deadline::remaining_ms() const {
  if (timeout_ms_ < 0) return -1;
  return static_cast<int>(
      std::clamp<std::int64_t>(timeout_ms_ - (now_ns() - start_ns_) / 1'000'000, 0, INT_MAX));
}

int process_id() { return getpid(); }

void copy_on_threads(std::byte* to, const std::byte* from, std::size_t bytes) {
  constexpr std::size_t least_part = 4 << 20;
  constexpr long most_threads = 8;
  static const std::size_t threads = std::clamp(sysconf(_SC_NPROCESSORS_ONLN), 1L, most_threads);
  const std::size_t count = std::clamp<std::size_t>(bytes / least_part, 1, threads);
  CopiedPart parts[most_threads]{};
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t begin = bytes * i / count;
    CopiedPart& part = parts[i];
    part = {to + begin, from + begin, bytes * (i + 1) / count - begin};
    part.on_thread = i + 1 < count && pthread_create(&part.thread, nullptr, copy_part, &part) == 0;
    if (!part.on_thread) copy_part(&part);
  }
  for (const CopiedPart& part : parts) {
    if (part.on_thread) pthread_join(part.thread, nullptr);
  }
}

}  // namespace glbeam::client
