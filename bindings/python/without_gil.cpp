#include "bindings/python/without_gil.hpp"

#include <atomic>
#include <chrono>
#include <thread>

#include "core/os/process.hpp"

namespace glbeam::python {
namespace {

std::atomic<int> calls_without_gil = 0;
std::atomic<std::thread::id> exiting_thread;

// A forked child has none of the threads that were counted.
[[maybe_unused]] const bool forgets_calls = (os::after_fork([] { calls_without_gil = 0; }), true);

void stay_if_abandoned() {
  if (!is_abandoned()) return;
  --calls_without_gil;
  while (true) std::this_thread::sleep_for(std::chrono::hours(1));
}

}  // namespace

WithoutGil::WithoutGil() {
  ++calls_without_gil;
  state_ = PyEval_SaveThread();
  stay_if_abandoned();
}

WithoutGil::~WithoutGil() {
  stay_if_abandoned();
  PyEval_RestoreThread(state_);
  --calls_without_gil;
}

bool is_abandoned() {
  const std::thread::id exiting = exiting_thread;
  return exiting != std::thread::id() && exiting != std::this_thread::get_id();
}

void await_other_threads() {
  exiting_thread = std::this_thread::get_id();
  const WithoutGil own;
  while (calls_without_gil > 1) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

}  // namespace glbeam::python
