#pragma once

#include <algorithm>
#include <chrono>
#include <deque>
#include <memory>

namespace glbeam::io {

/// Longer than any check takes, and short enough to add to a clock's time.
inline constexpr std::chrono::milliseconds endless_patience = std::chrono::hours(1000);

/// Bytes or sources that have been read from, and are kept until their `verify` is done.
template <class Checked>
class Unverified {
 public:
  /// Each holds buffers, so when there are too many this waits for the oldest.
  void add(std::shared_ptr<Checked> item) {
    if (std::ranges::find(items_, item) != items_.end()) return;
    if (items_.size() >= most_kept) verify_oldest(endless_patience);
    items_.push_back(std::move(item));
  }

  /// As `Source::verify`. What is damaged stays, and throws each time.
  bool verify(std::chrono::milliseconds patience) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point deadline = Clock::now() + std::min(patience, endless_patience);
    while (!items_.empty()) {
      if (!verify_oldest(std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()))) return false;
    }
    return true;
  }

  [[nodiscard]] const std::deque<std::shared_ptr<Checked>>& items() const { return items_; }

 private:
  static constexpr std::size_t most_kept = 4;

  bool verify_oldest(std::chrono::milliseconds patience) {
    if (!items_.front()->verify(std::max(patience, std::chrono::milliseconds(0)))) return false;
    items_.pop_front();
    return true;
  }

  std::deque<std::shared_ptr<Checked>> items_;
};

}  // namespace glbeam::io
