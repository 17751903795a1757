#include "app/messages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdio>

#include "core/os/terminal.hpp"

namespace glbeam::app {
namespace {

constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

std::string one_line(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(
      line, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  return line;
}

void say(std::string_view message) {
  std::fprintf(stderr, "%sglbeam: %s\n", os::standard_error_is_terminal() ? erase_line : "",
               one_line(message).c_str());
}

void say_notes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) say("note: " + note);
}

void say_warnings(const std::vector<std::string>& warnings) {
  const bool bold = os::standard_error_is_terminal();
  for (const std::string& warning : warnings) {
    std::fprintf(stderr, "%sglbeam: warning: %s%s\n", bold ? "\r\x1b[K\x1b[1m" : "",
                 one_line(warning).c_str(), bold ? "\x1b[0m" : "");
  }
}

ProgressBar::~ProgressBar() {
  if (drawn_ != start_) std::fputs(erase_line, stderr);
}

void ProgressBar::show(double done) {
  const Clock::time_point now = Clock::now();
  if (now - drawn_ < std::chrono::milliseconds(200) || done <= 0 || !os::standard_error_is_terminal()) return;
  drawn_ = now;
  constexpr int width = 40;
  const double seconds_left = std::chrono::duration<double>(now - start_).count() * (1 - done) / done;
  fmt::print(stderr, "{}[{:<{}}] {:3.0f} %, {:.0f} s left", erase_line,
             std::string(static_cast<std::size_t>(done * width), '#'), width, 100 * done, seconds_left);
}

}  // namespace glbeam::app
