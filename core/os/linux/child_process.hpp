#pragma once

#include <string>
#include <vector>

namespace glbeam::os {

/// Another program, which ends with this object at the latest. No shell sees its arguments.
class ChildProcess {
 public:
  /// The first word is looked for in PATH. Throws a std::system_error that names it if it cannot be started.
  explicit ChildProcess(std::vector<std::string> words);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// All that it writes to standard output. Waits until it closes that, or another thread calls `stop`.
  [[nodiscard]] std::string read_output() const;
  void stop() const;

 private:
  int process_ = 0;
  int output_ = -1;
};

}  // namespace glbeam::os
