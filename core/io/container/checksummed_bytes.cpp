#include "core/io/container/checksummed_bytes.hpp"

#include <thread>

#include "core/io/container/unverified.hpp"
#include "core/model/error.hpp"

namespace glbeam::io {

ChecksummedBytes::~ChecksummedBytes() {
  abandoned_ = true;
  if (check_.valid()) check_.wait();
}

bool ChecksummedBytes::verify(std::chrono::milliseconds patience) {
  if (verified_) return true;
  if (!check_.valid()) {
    std::packaged_task<void()> check([this, step = check_of_rest()] {
      while (!abandoned_ && !verified_) {
        if (step()) verified_ = true;
      }
    });
    check_ = check.get_future();
    std::thread(std::move(check)).detach();  // A forked process could not join it, even long after its end.
  }
  if (check_.wait_for(std::min(patience, endless_patience)) != std::future_status::ready) return false;
  try {
    check_.get();
  } catch (const InputError& damage) {
    // The caller may know only of the file that holds the samples.
    if (file_name_.empty()) throw;
    throw InputError("{}: {}", file_name_, damage.what());
  }
  return true;
}

}  // namespace glbeam::io
