#include "core/runner/runner_mailbox.hpp"

#include <utility>

namespace glbeam {

void RunnerMailbox::send(const std::function<void(RunnerOrders&)>& change) {
  const std::lock_guard lock(mutex_);
  change(orders_);
  unread_ = true;
  idle_ = false;
  changed_.notify_all();
}

void RunnerMailbox::send(RunnerJob job) {
  send([&](RunnerOrders&) { jobs_.push_back(std::move(job)); });
}

RunnerOrders RunnerMailbox::orders() const {
  const std::lock_guard lock(mutex_);
  return orders_;
}

RunnerStatus RunnerMailbox::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

void RunnerMailbox::wait_until_idle() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return idle_; });
}

RunnerOrders RunnerMailbox::receive(const std::function<void(RunnerOrders&)>& take) {
  const std::lock_guard lock(mutex_);
  take(orders_);
  return orders_;
}

std::deque<RunnerJob> RunnerMailbox::take_jobs() {
  const std::lock_guard lock(mutex_);
  return std::exchange(jobs_, {});
}

void RunnerMailbox::report(const RunnerStatus& status) {
  const std::lock_guard lock(mutex_);
  status_ = status;
}

void RunnerMailbox::sleep(std::optional<RunnerClock::time_point> deadline, bool idle) {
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
