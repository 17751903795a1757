#pragma once

#include <deque>
#include <string>
#include <vector>

#include "core/gl/timer.hpp"
#include "meta/schema.hpp"

namespace glbeam {

struct PassTime {
  std::string name;
  ShaderVariant shader;  ///< Of the first dispatch.
  double seconds = 0;
};

/// The times of some work, which the GPU may still be doing.
class PassTimers {
 public:
  /// A timer for one dispatch.
  gl::Timer& add(const std::string& name, const ShaderVariant& shader, bool software);
  /// Summed by name, in order. Waits for the GPU.
  const std::vector<PassTime>& read();

 private:
  void read_oldest();

  std::vector<PassTime> times_;
  std::deque<std::pair<std::size_t, gl::Timer>> unread_;  ///< With its place in `times_`.
};

}  // namespace glbeam
