#include "bindings/python/recording.hpp"

#include <thread>

namespace glbeam::python {

std::unique_lock<std::mutex> take_file_turn() {
  static std::mutex mutex;
  return std::unique_lock(mutex);
}

SharedSource::SharedSource(const std::function<std::shared_ptr<Source>()>& open) {
  const auto turn = take_file_turn();
  source_ = open();
}

SharedSource::~SharedSource() {
  const auto turn = take_file_turn();
  source_.reset();
}

void SharedSource::read(std::size_t first, std::span<std::byte> destination) {
  const auto turn = take_file_turn();
  source_->read(first, destination);
}

bool SharedSource::verify(std::chrono::milliseconds patience) {
  // The check has its own thread. Waiting for it with the lock held would stop all reading.
  constexpr std::chrono::milliseconds pause(2);
  for (;; patience -= pause) {
    if (const auto turn = take_file_turn(); source_->verify({})) return true;
    if (patience < pause) return false;
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace glbeam::python
