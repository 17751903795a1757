#include "core/graph/pass_timers.hpp"

#include <algorithm>

namespace glbeam {

gl::Timer& PassTimers::add(const std::string& name, const ShaderVariant& shader, bool software) {
  constexpr std::size_t most_unread = 512;
  if (unread_.size() == most_unread) read_oldest();
  const std::size_t place = std::ranges::find(times_, name, &PassTime::name) - times_.begin();
  if (place == times_.size()) times_.push_back({name, shader});
  return unread_.emplace_back(place, gl::Timer(software)).second;
}

void PassTimers::read_oldest() {
  times_[unread_.front().first].seconds += unread_.front().second.seconds();
  unread_.pop_front();
}

const std::vector<PassTime>& PassTimers::read() {
  while (!unread_.empty()) read_oldest();
  return times_;
}

}  // namespace glbeam
