#include "core/viewer/viewer_mailbox.hpp"

#include <utility>

namespace glbeam {

void ViewerMailbox::send(const std::function<void(ViewerRequests&)>& change) {
  const std::lock_guard lock(mutex_);
  change(requests_);
  unread_ = true;
  idle_ = false;
  changed_.notify_all();
}

void ViewerMailbox::send(ViewerJob job) {
  send([&](ViewerRequests&) { jobs_.push_back(std::move(job)); });
}

ViewerRequests ViewerMailbox::requests() const {
  const std::lock_guard lock(mutex_);
  return requests_;
}

ViewerStatus ViewerMailbox::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

void ViewerMailbox::wait_until_idle() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return idle_; });
}

ViewerRequests ViewerMailbox::receive(const std::function<void(ViewerRequests&)>& take) {
  const std::lock_guard lock(mutex_);
  take(requests_);
  return requests_;
}

std::deque<ViewerJob> ViewerMailbox::take_jobs() {
  const std::lock_guard lock(mutex_);
  return std::exchange(jobs_, {});
}

void ViewerMailbox::report(const ViewerStatus& status) {
  const std::lock_guard lock(mutex_);
  status_ = status;
}

void ViewerMailbox::sleep(std::optional<ViewerClock::time_point> deadline, bool idle) {
  std::unique_lock lock(mutex_);
  idle_ = idle && !unread_;
  if (idle_) changed_.notify_all();
  const auto has_mail = [&] { return unread_; };
  if (deadline) {
    changed_.wait_until(lock, *deadline, has_mail);
  } else {
    changed_.wait(lock, has_mail);
  }
  unread_ = false;
}

}  // namespace glbeam
