// What the commands tell the user, on standard error.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace glbeam::app {

/// `text` without control characters: names and notes come from files, and must not drive the terminal.
std::string one_line(std::string_view text);

void say(std::string_view message);
void say_notes(const std::vector<std::string>& notes);
/// In bold, on a terminal.
void say_warnings(const std::vector<std::string>& warnings);

/// Shows only on a terminal, and only once the work has lasted a moment.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(double done);

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_ = start_;
};

}  // namespace glbeam::app
