#include "core/os/threads.hpp"

#include <windows.h>

namespace glbeam::os {

std::int64_t steady_ns() {
  constexpr std::int64_t second = 1'000'000'000;
  LARGE_INTEGER ticks{};
  LARGE_INTEGER rate{};
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&rate);
  return ticks.QuadPart / rate.QuadPart * second + ticks.QuadPart % rate.QuadPart * second / rate.QuadPart;
}

std::size_t processor_count() { return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS); }

void SideThread::start(void (*work)(void*), void* argument) {
  work_ = work;
  argument_ = argument;
  const auto run = [](void* self) -> DWORD {
    static_cast<SideThread*>(self)->work_(static_cast<SideThread*>(self)->argument_);
    return 0;
  };
  thread_ = reinterpret_cast<std::uintptr_t>(CreateThread(nullptr, 0, run, this, 0, nullptr));
  if (thread_ == 0) work(argument);
}

SideThread::~SideThread() {
  if (thread_ == 0) return;
  WaitForSingleObject(reinterpret_cast<HANDLE>(thread_), INFINITE);
  CloseHandle(reinterpret_cast<HANDLE>(thread_));
}

}  // namespace glbeam::os
