#include "core/os/threads.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

namespace glbeam::os {

std::int64_t steady_ns() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

std::size_t processor_count() { return std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L); }

void SideThread::start(void (*work)(void*), void* argument) {
  work_ = work;
  argument_ = argument;
  const auto run = [](void* self) -> void* {
    static_cast<SideThread*>(self)->work_(static_cast<SideThread*>(self)->argument_);
    return nullptr;
  };
  if (pthread_t thread{}; pthread_create(&thread, nullptr, run, this) == 0) {
    thread_ = thread;
  } else {
    work(argument);
  }
}

SideThread::~SideThread() {
  if (thread_ != 0) pthread_join(thread_, nullptr);
}

}  // namespace glbeam::os
