#include "core/os/linux/child_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

namespace glbeam::os {

ChildProcess::ChildProcess(std::vector<std::string> words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "no pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  const int error = posix_spawnp(&process_, words.at(0).c_str(), &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) {
    close(ends[0]);
    throw std::system_error(error, std::generic_category(), "cannot start " + words[0]);
  }
  output_ = ends[0];
}

ChildProcess::~ChildProcess() {
  stop();
  waitpid(process_, nullptr, 0);
  close(output_);
}

std::string ChildProcess::read_output() const {
  std::string output;
  std::array<char, 4096> block{};
  for (ssize_t count = 0; (count = read(output_, block.data(), block.size())) > 0;)
    output.append(block.data(), count);
  return output;
}

void ChildProcess::stop() const { kill(process_, SIGTERM); }

}  // namespace glbeam::os
